/// \file
/// Which thread of a block each lane of each vector runs.
///
///     index(Thread)           index(Warp) * 32 + index(Lane), in a block of 256 by 1
#pragma once

#include "compiler/CpuAbi.h"
#include "compiler/Options.h"
#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

class Geometry {
public:
  /// `layout` is Rows or Warps. Without `block` the code is for any shape.
  Geometry(Layout layout, std::optional<BlockShape> block) : layout_(layout), block_(block) {}

  /// The better layout for blocks of one shape.
  static Geometry choose(BlockShape block, bool seesWarps);

  Layout getLayout() const { return layout_; }
  bool knowsShape() const { return block_.has_value(); }
  /// Whether every lane of every vector has a thread.
  bool hasWholeVectors() const;

  Value *emitVectorCount(Builder &ir) const;
  /// A bit for each lane of the current vector that has a thread.
  Value *emitLiveLanes(Builder &ir) const;

  /// Writes threadIdx in terms of the vector and the lane.
  void lowerThreadIdx(Function &function) const;

private:
  Value *emitSize(Builder &ir, unsigned axis) const;
  Value *emitVectorIndex(Builder &ir) const;
  Value *emitVectorsInRow(Builder &ir) const;
  Value *emitThreadCount(Builder &ir) const;

  Layout layout_;
  std::optional<BlockShape> block_;
};

/// Replaces blockDim with constants, as far as the shape has them.
void fixBlockDim(Function &function, BlockShape block);

} // namespace streamexecutor::compiler
