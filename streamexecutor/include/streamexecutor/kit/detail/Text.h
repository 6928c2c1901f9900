/// \file
/// Splitting lists that are kept as text.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace streamexecutor::kit {

/// The pieces of `text` between any of the `separators`, without the empty ones.
inline std::vector<std::string> split(std::string_view text,
                                      std::string_view separators = " \t\n") {
  std::vector<std::string> pieces;
  for (std::size_t at = 0;
       (at = text.find_first_not_of(separators, at)) != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_of(separators, at), text.size());
    pieces.emplace_back(text.substr(at, end - at));
    at = end;
  }
  return pieces;
}

} // namespace streamexecutor::kit
