#include <streamexecutor/kit/detail/Symbols.h>

#include <charconv>
#include <cstdlib>
#include <cxxabi.h>
#include <memory>

namespace streamexecutor::kit {

std::string getSourceName(std::string_view symbol) {
  if (!symbol.starts_with("_Z"))
    return std::string(symbol);
  const bool isNested = symbol.starts_with("_ZN");
  std::string_view rest = symbol.substr(isNested ? 3 : 2);
  std::string name;
  do {
    rest.remove_prefix(rest.starts_with('L')); // It is static.
    std::size_t length = 0;
    const char *const digitsEnd =
        std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr;
    rest.remove_prefix(digitsEnd - rest.data());
    if (length == 0 || length > rest.size())
      break;
    const std::string_view part = rest.substr(0, length);
    if (!part.starts_with("_GLOBAL__N") && !part.starts_with("_INTERNAL_"))
      name.append(name.empty() ? "" : "::").append(part);
    rest.remove_prefix(length);
  } while (isNested);
  return name.empty() ? std::string(symbol) : name;
}

std::string demangle(std::string_view symbol) {
  std::string name(symbol);
  if (!symbol.starts_with("_Z"))
    return name;
  const std::unique_ptr<char, void (*)(void *)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

} // namespace streamexecutor::kit
