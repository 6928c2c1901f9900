/// \file
/// Reading whole files, without exceptions and without waiting on a pipe.
#pragma once

#include <streamexecutor/Error.h>

#include <sys/stat.h>

#include <optional>
#include <string>
#include <utility>

namespace streamexecutor::detail {

/// The same for every path to one file.
using FileIdentity = std::pair<dev_t, ino_t>;

/// Nothing if `path` does not exist or is a directory.
std::optional<FileIdentity> identifyFile(const std::string &path);
using FileIdentifier = decltype(&identifyFile);

/// The bytes of a regular file of at most Source::maxBytes. Errors do not name the file.
Expected<std::string> readSourceFile(const std::string &path);

/// The error for source of `bytes`, which is past the limit.
Error sourceTooLarge(std::size_t bytes);

} // namespace streamexecutor::detail
