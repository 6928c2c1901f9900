/// \file
/// The OpenCL C being written, as pieces that can still be moved and that remember their lines.
#pragma once

#include "opencl/translate/AddressSpaces.h"
#include "opencl/translate/Refusal.h"

namespace streamexecutor::opencl::translate {

struct Piece {
  std::string text;
  const Token *origin = nullptr;
  Space space = Space::None; ///< Its qualifier is written before the text, once it is known.
};
using Pieces = std::vector<Piece>;

class Output {
public:
  std::size_t size() const { return pieces_.size(); }
  Piece &operator[](std::size_t index) { return pieces_[index]; }

  void add(Piece piece);
  void add(const Pieces &pieces) { insert(size(), pieces); }
  void insert(std::size_t index, const Pieces &pieces);
  /// Removes the pieces from `index` on.
  Pieces take(std::size_t index);

  /// The text, with each piece on the line that it came from.
  std::string render(AddressSpaces &spaces) const;

private:
  void charge(const Piece &piece);

  Pieces pieces_;
  std::size_t bytes_ = 0;
};

/// The pieces' texts on one line, without their spaces.
std::string joinPieces(std::span<const Piece> pieces);

} // namespace streamexecutor::opencl::translate
