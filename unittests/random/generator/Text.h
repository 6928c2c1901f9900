#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

namespace streamexecutor::random {

/// Text or a number, for `fill`.
struct Piece {
  Piece(std::string text) : text(std::move(text)) {}
  Piece(const char *text) : text(text) {}
  template <std::integral Number> Piece(Number number) : text(std::to_string(number)) {}

  std::string text;
};
using Pieces = std::initializer_list<Piece>;

/// Replaces $0 to $9. The pieces are a braced list so that they are evaluated from left to right.
inline std::string fill(std::string_view pattern, Pieces pieces) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '$')
      text += pieces.begin()[pattern[++i] - '0'].text;
    else
      text += pattern[i];
  }
  return text;
}

} // namespace streamexecutor::random
