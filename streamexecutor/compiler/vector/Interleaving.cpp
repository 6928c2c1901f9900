#include "compiler/vector/Interleaving.h"

#include <llvm/Analysis/VectorUtils.h>

namespace streamexecutor::compiler {
namespace {

using Fields = ArrayRef<Value *>;

/// Whether each lane's result comes from that lane alone, and no operand can make it trap.
bool isLaneWise(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return is_contained({Intrinsic::fma, Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::fabs},
                        call->getIntrinsicID());
  return (instruction.isBinaryOp() && !instruction.isIntDivRem()) || instruction.isUnaryOp();
}

bool areOneOperation(Fields fields) {
  const auto *first = dyn_cast<Instruction>(fields[0]);
  return first && isLaneWise(*first) && all_of(fields, [&](const Value *field) {
           const auto *other = dyn_cast<Instruction>(field);
           return other && other->isSameOperationAs(first) &&
                  (!isa<CallInst>(first) ||
                   other->operands().end()[-1] == first->operands().end()[-1]);
         });
}

bool arePartsOfOneVector(Fields fields) {
  return all_of(fields, [&](const Value *field) {
    const auto *part = dyn_cast<ShuffleVectorInst>(field);
    return part && isa<PoisonValue>(part->getOperand(1)) &&
           part->getOperand(0) == cast<User>(fields[0])->getOperand(0);
  });
}

/// The same operand of each field.
SmallVector<SmallVector<Value *>> findOperands(Fields fields) {
  const auto *first = cast<Instruction>(fields[0]);
  SmallVector<SmallVector<Value *>> operands(first->getNumOperands() - isa<CallInst>(first));
  for (const Value *field : fields)
    for (unsigned i = 0; i < operands.size(); ++i)
      operands[i].push_back(cast<User>(field)->getOperand(i));
  return operands;
}

/// How many operands, at most `depth` operations back, would have to be interleaved themselves.
unsigned countShuffles(Fields fields, unsigned depth) {
  if (arePartsOfOneVector(fields) || all_of(fields, getSplatValue))
    return 0;
  if (depth == 0 || !areOneOperation(fields))
    return 1;
  unsigned count = 0;
  for (const SmallVector<Value *> &operand : findOperands(fields))
    count += countShuffles(operand, depth - 1);
  return std::min(count, 1U);
}

Value *interleave(Builder &ir, Fields fields, ArrayRef<int> order, unsigned depth) {
  if (arePartsOfOneVector(fields)) {
    const int lanes = static_cast<int>(cast<ShuffleVectorInst>(fields[0])->getShuffleMask().size());
    const SmallVector<int> whole(map_range(order, [&](int i) {
      return i < 0 ? i : cast<ShuffleVectorInst>(fields[i / lanes])->getMaskValue(i % lanes);
    }));
    return ir.CreateShuffleVector(cast<User>(fields[0])->getOperand(0), whole);
  }
  const SmallVector<SmallVector<Value *>> operands =
      depth != 0 && areOneOperation(fields) ? findOperands(fields) : decltype(operands){};
  unsigned shuffles = 0;
  for (const SmallVector<Value *> &operand : operands)
    shuffles += countShuffles(operand, depth - 1);
  if (operands.empty() || shuffles > 1)
    return ir.CreateShuffleVector(concatenateVectors(ir, fields), order);

  const SmallVector<Value *> wide(map_range(
      operands, [&](Fields operand) { return interleave(ir, operand, order, depth - 1); }));
  if (const auto *call = dyn_cast<IntrinsicInst>(fields[0]))
    return ir.CreateIntrinsic(call->getIntrinsicID(), wide[0]->getType(), wide);
  return ir.CreateNAryOp(cast<Instruction>(fields[0])->getOpcode(), wide);
}

} // namespace

Value *emitInterleaved(Builder &ir, ArrayRef<Value *> fields, ArrayRef<int> order) {
  constexpr unsigned maxDepth = 4;
  if (fields.size() == 1)
    return ir.CreateShuffleVector(fields[0], order);
  // LLVM makes poor code for arithmetic on a length that is no power of two.
  const std::size_t lanes = cast<FixedVectorType>(fields[0]->getType())->getNumElements();
  SmallVector<Value *> pieces;
  for (std::size_t first = 0; first < order.size(); first += lanes)
    pieces.push_back(interleave(ir, fields, order.drop_front(first).take_front(lanes), maxDepth));
  return pieces.size() == 1 ? pieces[0] : concatenateVectors(ir, pieces);
}

} // namespace streamexecutor::compiler
