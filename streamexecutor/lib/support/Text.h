#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace streamexecutor::detail {

/// For ASCII letters only, so that the locale has no say.
inline std::string toLower(std::string_view text) {
  std::string result(text);
  for (char &c : result)
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
/// Whether it can be part of a name or a number in C++.
inline bool isWordCharacter(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// The parts between any of `separators`, without the empty ones.
inline std::vector<std::string> splitAt(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start)
      parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

inline std::string joinWithCommas(const std::vector<std::string> &parts) {
  return fmt::to_string(fmt::join(parts, ", "));
}

inline std::string_view trim(std::string_view text, std::string_view space = " \t\f\v") {
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

/// The variable's value, or empty if it is not set.
inline std::string getEnvironment(const char *name) {
  // A set-user-ID program must not load plugins or write files at its caller's word.
  const char *value = secure_getenv(name);
  return value ? value : "";
}

} // namespace streamexecutor::detail
