/// \file
/// Finds, as the code runs, a warp operation that waits for a lane which never comes to it.
///
/// The operation goes ahead with the lanes that are there, which is right if the others return. So
/// those are noted as missed, and it is an error if one of them comes to any later wait.
#pragma once

#include "compiler/passes/Primitives.h"
#include "compiler/vector/WarpBuilder.h"

namespace streamexecutor::compiler {

class MeetingChecks {
public:
  explicit MeetingChecks(WarpBuilder &warp);

  /// For a barrier or an operation with a mask. `elsewhere` is the lanes that wait at other blocks.
  void check(CallInst &wait, Value *elsewhere);
  /// The active lanes are set aside at a barrier, while the others go on.
  void noteSetAside();
  /// At the start, and after a barrier.
  void reset();

private:
  void record(std::size_t field, Primitive kind, Value *line, Value *masks, Value *lanes);
  void fail();

  WarpBuilder &warp_;
  Builder &ir_;
  AllocaInst *missed_;
  AllocaInst *setAside_;
};

} // namespace streamexecutor::compiler
