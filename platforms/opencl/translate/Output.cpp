#include "opencl/translate/Output.h"

#include <fmt/format.h>

namespace streamexecutor::opencl::translate {

// Constants and specifiers are repeated, so the output is not bounded by the input.
void Output::charge(const Piece &piece) {
  constexpr std::size_t mostBytes = std::size_t{1} << 30;
  bytes_ += sizeof piece + piece.text.size();
  if (bytes_ > mostBytes)
    refuse(*piece.origin, "a source this large");
}

void Output::add(Piece piece) {
  charge(piece);
  pieces_.push_back(std::move(piece));
}

void Output::insert(std::size_t index, const Pieces &pieces) {
  for (const Piece &piece : pieces)
    charge(piece);
  pieces_.insert(pieces_.begin() + static_cast<std::ptrdiff_t>(index), pieces.begin(),
                 pieces.end());
}

Pieces Output::take(std::size_t index) {
  const auto first = pieces_.begin() + static_cast<std::ptrdiff_t>(index);
  Pieces taken(std::make_move_iterator(first), std::make_move_iterator(pieces_.end()));
  pieces_.erase(first, pieces_.end());
  return taken;
}

std::string Output::render(AddressSpaces &spaces) const {
  constexpr std::uint32_t mostBlankLines = 8;
  std::string text;
  const Token *last = nullptr; // Null when the compiler's idea of the line is not to be trusted.
  for (const Piece &piece : pieces_) {
    const Token &origin = *piece.origin;
    if (origin.kind == TokenKind::Directive && piece.text.starts_with('#')) {
      text += '\n' + piece.text;
      last = nullptr;
      continue;
    }
    if (last && last->file == origin.file && origin.line - last->line <= mostBlankLines)
      text.append(origin.line - last->line, '\n');
    else
      text += fmt::format("\n#line {} \"{}\"\n", origin.line, origin.file);
    last = &origin;
    for (const std::string_view word : {spaces.getQualifier(piece.space), {piece.text}})
      if (!word.empty())
        text.append(text.ends_with('\n') ? "" : " ").append(word);
  }
  return text + '\n';
}

std::string joinPieces(std::span<const Piece> pieces) {
  std::string text;
  for (const Piece &piece : pieces)
    text.append(text.empty() || piece.text.empty() ? "" : " ").append(piece.text);
  return text;
}

} // namespace streamexecutor::opencl::translate
