#include "Fuzzing.h"

#include "Folder.h"
#include "compile/Decode.h"
#include "compile/DiskCache.h"
#include "compile/Includes.h"

namespace streamexecutor::test {

using namespace detail;

/// Whether a separator has a name after it, as in a path to a file that is not the test's own.
static bool mayLeaveFolder(std::string_view text) {
  for (std::size_t at = 0; (at = text.find_first_of("/\\", at)) != text.npos;) {
    text.remove_prefix(at + 1);
    at = 0;
    while (text.starts_with("\\\n"))
      text.remove_prefix(2);
    if (!leadingIdentifier(text).empty() || text.starts_with('.'))
      return true;
  }
  return false;
}

bool fuzzIncludes(std::string_view input) {
  static const Folder folder;
  const std::string_view first = input.substr(0, input.find('\1'));
  for (const char *name : {"a.h", "b.h", "c.h"}) {
    const std::string_view content = input.substr(0, input.find('\1'));
    if (const Expected<std::string> text = decodeSource(content); text && mayLeaveFolder(*text))
      return true;
    folder.write(name, content);
    input.remove_prefix(std::min(content.size() + 1, input.size()));
  }
  const auto expanded = expandIncludes({"", first, folder.getPath() / "a.h", "a.h", {}});
  if (!expanded)
    return !expanded.takeError().getMessage().empty();
  return repairUtf8(expanded->text) == expanded->text && scanDirectives(expanded->text, "whole");
}

bool fuzzCacheEntry(std::string_view input) {
  const Hash key = Hash().with({input});
  const Product product{std::string(input.substr(0, input.size() % 7)), std::string(input)};
  std::string entry = encodeEntry(key, product);
  const std::optional<Product> read = decodeEntry(key, entry);
  if (!read || read->format != product.format || read->bytes != product.bytes)
    return false;
  const std::size_t place = key.low % entry.size();
  if (decodeEntry(key, input) || decodeEntry(Hash(), entry) ||
      decodeEntry(key, entry.substr(0, place)) || decodeEntry(key, entry + '\0'))
    return false;
  entry[place] = static_cast<char>(entry[place] ^ 1 << key.high % 8);
  return !decodeEntry(key, entry);
}

} // namespace streamexecutor::test

#ifdef SE_FUZZ_TARGET
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  if (!streamexecutor::test::SE_FUZZ_TARGET({data, size}))
    std::abort();
  return 0;
}
#endif
