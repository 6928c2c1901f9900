/// \file
/// Cuts a warp's accesses through a regular address into whole loads or stores.
///
///     a[threadIdx.x]                  one run of 32 elements
///     tile[threadIdx.y][k]            two runs of one element, in a block of 16 by 16
///     p[threadIdx.x].x, .y and .z     one run of 96 elements, for three fields
#pragma once

#include "compiler/vector/WarpAnalysis.h"

namespace streamexecutor::compiler {

/// Loads or stores of one type, a constant apart, that can be made at once.
struct Access {
  SmallVector<Instruction *> fields;
  SmallVector<std::int64_t> distances; ///< Of each from the first, in bytes.

  bool isStore() const { return isa<StoreInst>(fields[0]); }
  Value *getPointer() const { return getLoadStorePointerOperand(fields[0]); }
  Type *getType() const { return getLoadStoreType(fields[0]); }
  unsigned getBytes() const { return fields[0]->getDataLayout().getTypeStoreSize(getType()); }
};

/// Neighbouring elements that serve some neighbouring lanes.
struct Run {
  unsigned firstLane;
  unsigned lanes;
  std::int64_t start; ///< In bytes, from the first lane's pointer.
  unsigned length;
  SmallVector<int> elements; ///< The one that each lane has: all for one field, then the next.
};

/// `first` with the accesses after it that belong with it. For loads these can be made at the
/// first, and for stores at the last.
Access findFields(Instruction &first, const WarpAnalysis &analysis);

/// The cheapest runs, or none if a gather or scatter is better. With `isMasked`, a run must not
/// touch what only idle lanes name.
SmallVector<Run> planRuns(const Access &access, const LanePattern &pattern, bool isMasked,
                          unsigned vectorBytes);

} // namespace streamexecutor::compiler
