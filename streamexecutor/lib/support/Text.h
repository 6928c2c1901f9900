#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace streamexecutor::detail {

/// For ASCII letters only, so that the locale has no say.
inline std::string toLower(std::string_view text) {
  std::string result(text);
  for (char &c : result)
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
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
  std::string text;
  for (const std::string &part : parts)
    text.append(text.empty() ? "" : ", ").append(part);
  return text;
}

} // namespace streamexecutor::detail
