/// \file
/// The fuzz targets. Each gives any bytes to a family of parsers, and throws if one breaks a
/// promise. Where a target needs several texts, the byte '\1' separates them.
#pragma once

#include <string_view>

namespace streamexecutor::fuzz {

/// A source, then compiler options and the names of exported functions: the preprocessor, the
/// probes, and each platform's rewriting.
void checkSource(std::string_view input);

/// The files a.h, b.h and sub/c.h, then compiler options: decoding and the expansion of includes.
/// It looks at no file outside a folder of its own.
void checkIncludes(std::string_view input);

/// An entry of the disk cache, whose checksum need not be right: the entry, the product in it, and
/// what loading and linking do with that product's symbols and signatures.
void checkCacheEntry(std::string_view input);

/// A device's name, and other short texts: a type, a symbol, a size, or a list of options.
void checkNames(std::string_view input);

/// What compilers give back: a cubin, a fatbin, PTX, the probes' answers, and an OpenCL driver's
/// log, kernel names and parameter types.
void checkBinary(std::string_view input);

} // namespace streamexecutor::fuzz
