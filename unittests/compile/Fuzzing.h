/// \file
/// Checks that hold for any bytes. libFuzzer drives them, and so do quick seeded tests.
#pragma once

#include <string_view>

namespace streamexecutor::test {

/// Expands the files a.h, b.h and c.h, which `input` holds with a '\1' between them. False if the
/// result is not well formed.
bool fuzzIncludes(std::string_view input);
/// False if `input` is taken for an entry, or if an entry that holds it is not read back exactly or
/// is still taken after damage.
bool fuzzCacheEntry(std::string_view input);

} // namespace streamexecutor::test
