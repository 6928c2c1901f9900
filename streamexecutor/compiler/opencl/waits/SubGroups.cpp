#include "compiler/opencl/waits/SubGroups.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/opencl/waits/Blocks.h"

#include <llvm/IR/PatternMatch.h>

namespace streamexecutor::compiler::opencl {
namespace {

constexpr std::size_t maxRotations = 4;

/// Lane 0 comes first, so its distance is the lane that it reads.
bool readsOneLane(ArrayRef<Distance> distances) {
  return distances.size() == warpSize && all_of(enumerate(distances), [&](const auto &lane) {
           return lane.value().lanesAway + static_cast<int>(lane.index()) == distances[0].lanesAway;
         });
}

bool isShort(ArrayRef<Distance> distances) {
  return (!distances.empty() && distances.size() <= maxRotations) || readsOneLane(distances);
}

} // namespace

bool suitsSubGroups(const CallInst &wait) {
  return !wait.use_empty() && (getPrimitive(&wait) != Primitive::Shuffle ||
                               isShort(findDistances(wait.getArgOperand(3))));
}

void revealWarps(TargetMachine &machine, Function &kernel) {
  using namespace PatternMatch;
  runPasses(machine, kernel, "mem2reg");
  const SmallVector<BinaryOperator *> operations = collect<BinaryOperator>(kernel);
  Builder ir(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *lane = emitBuiltin(ir, "get_sub_group_local_id()", ir.getInt32Ty(), {}), *first = nullptr;
  for (BinaryOperator *operation : operations) {
    std::uint64_t number = 0;
    if (!isIndex(operation->getOperand(0), Index::Thread) ||
        !match(operation->getOperand(1), m_ConstantInt(number)))
      continue;
    if (operation->getOpcode() == Instruction::And && number < warpSize)
      operation->setOperand(0, lane);
    if (operation->getOpcode() == Instruction::LShr && number >= Log2_32(warpSize)) {
      if (!first)
        first = emitBuiltin(ir, "sub_group_broadcast($0, 0u)", ir.getInt32Ty(),
                            emit(ir, Index::Thread), Effects::Waits);
      operation->setOperand(0, first);
    }
  }
  replaceAll(kernel, Index::Lane, lane);
}

Value *emitSubGroupBallot(Builder &ir, Value *condition) {
  return emitBuiltin(ir, "sub_group_ballot($0).x", ir.getInt32Ty(), condition, Effects::Waits);
}

Value *emitSubGroupShuffle(Builder &ir, Value *word, ArrayRef<Distance> distances) {
  if (!isShort(distances))
    return nullptr;
  const auto call = [&](StringRef pattern, const Distance &distance) {
    return emitBuiltin(ir, pattern, word->getType(),
                       {word, ir.getInt32(distance.lanesAway & (warpSize - 1))}, Effects::Waits);
  };
  if (readsOneLane(distances))
    return call("sub_group_broadcast($0, $1)", distances.front());
  return emitChoice(ir, distances, [&](const Distance &distance) {
    return distance.lanesAway == 0 ? word : call("sub_group_rotate($0, (int)$1)", distance);
  });
}

} // namespace streamexecutor::compiler::opencl
