#include "compiler/opencl/waits/Ptx.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/opencl/waits/Blocks.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace streamexecutor::compiler::opencl {

Function *copyWithPtx(Function &kernel) {
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&kernel, copies);
  for (CallInst *wait : findWaits(*copy)) {
    Builder ir(wait);
    const auto call = [&](StringRef pattern) {
      return emitBuiltin(ir, pattern, wait->getType(),
                         SmallVector<Value *>(drop_begin(wait->args())), Effects::Waits);
    };
    Value *result = nullptr;
    switch (getPrimitive(wait)) {
    case Primitive::Barrier:
      if (wait->use_empty())
        emitBarrier(ir);
      else
        result = call("se_ptx_count($0)");
      break;
    case Primitive::Shuffle:
      result = call("se_ptx_shuffle($0, $1, $2)");
      break;
    case Primitive::Ballot: // __syncwarp is a ballot that nobody reads, and it also orders memory.
      result = call(wait->use_empty() ? "se_ptx_meet($0)" : "se_ptx_ballot($0, $1)");
      break;
    case Primitive::Match:
      result = call("se_ptx_match($0, $1)");
      break;
    case Primitive::Active:
      result = call("se_ptx_active()");
      break;
    default:
      break;
    }
    replace(wait, result);
  }
  return copy;
}

} // namespace streamexecutor::compiler::opencl
