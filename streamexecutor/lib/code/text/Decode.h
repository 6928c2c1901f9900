#pragma once

#include <streamexecutor/Error.h>

#include <string>
#include <string_view>

namespace streamexecutor::detail {

/// Turns source as an editor saved it into UTF-8 whose lines all end with '\n', the last included.
/// It takes UTF-8, UTF-16 and UTF-32 with or without a byte-order mark, and reads a byte that is
/// not UTF-8 as Latin-1. Binary data is an error.
Expected<std::string> decodeSource(std::string_view bytes);

/// `bytes` with each one that is not part of UTF-8 read as Latin-1.
std::string repairUtf8(std::string_view bytes);

} // namespace streamexecutor::detail
