#include "compiler/passes/ThreadIndices.h"

#include "compiler/passes/Primitives.h"

namespace streamexecutor::compiler {

void lowerThreadIndices(Function &function) {
  const std::pair<StringRef, Index> variables[] = {{"threadIdx", Index::Thread},
                                                   {"blockIdx", Index::Block},
                                                   {"blockDim", Index::BlockDim},
                                                   {"gridDim", Index::GridDim}};
  for (const auto &variable : variables)
    if (GlobalVariable *global = function.getParent()->getNamedGlobal(variable.first))
      replaceIn(function, *global, [&](Builder &ir) {
        Type *type = ArrayType::get(ir.getInt32Ty(), 3);
        Value *copy = ir.CreateAlloca(type);
        for (unsigned axis = 0; axis < 3; ++axis)
          ir.CreateStore(emit(ir, variable.second + axis),
                         ir.CreateConstGEP2_32(type, copy, 0, axis));
        return copy;
      });
}

} // namespace streamexecutor::compiler
