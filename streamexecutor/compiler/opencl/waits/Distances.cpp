#include "compiler/opencl/waits/Distances.h"

#include "compiler/opencl/waits/Blocks.h"

#include <llvm/Analysis/ConstantFolding.h>

namespace streamexecutor::compiler::opencl {
namespace {

constexpr unsigned maxDepth = 6;

/// Null if it is not known.
Constant *evaluateInLane(Value *value, unsigned lane, unsigned depth = 0) {
  if (isIndex(value, Index::Lane))
    return ConstantInt::get(value->getType(), lane);
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction)
    return dyn_cast<Constant>(value);
  if (depth == maxDepth || !isa<BinaryOperator, CmpInst, CastInst, SelectInst>(instruction))
    return nullptr;
  SmallVector<Constant *> operands;
  for (Value *operand : instruction->operands())
    if (!operands.emplace_back(evaluateInLane(operand, lane, depth + 1)))
      return nullptr;
  return ConstantFoldInstOperands(instruction, operands, instruction->getModule()->getDataLayout());
}

} // namespace

SmallVector<Distance> findDistances(Value *sourceLane) {
  SmallVector<Distance> distances;
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    const auto *source = dyn_cast_or_null<ConstantInt>(evaluateInLane(sourceLane, lane));
    if (!source)
      return {};
    const int away = static_cast<int>(source->getZExtValue() % warpSize - lane);
    auto *known = find_if(distances, [&](const Distance &one) { return one.lanesAway == away; });
    (known != distances.end() ? *known : distances.emplace_back(Distance{away, 0})).readers |=
        1U << lane;
  }
  return distances;
}

Value *emitChoice(Builder &ir, ArrayRef<Distance> distances,
                  function_ref<Value *(const Distance &)> read) {
  Value *chosen = read(distances.back());
  for (const Distance &distance : distances.drop_back()) {
    Value *isReader = ir.CreateTrunc(
        ir.CreateLShr(ir.getInt32(distance.readers), emit(ir, Index::Lane)), ir.getInt1Ty());
    chosen = ir.CreateSelect(isReader, read(distance), chosen);
  }
  return chosen;
}

} // namespace streamexecutor::compiler::opencl
