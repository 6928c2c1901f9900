#include "compiler/vector/WarpBuilder.h"

#include "compiler/vector/Arithmetic.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

namespace streamexecutor::compiler {
namespace {

unsigned countMembers(const Type *aggregate) {
  return aggregate->isArrayTy() ? aggregate->getArrayNumElements()
                                : aggregate->getStructNumElements();
}

Value *addOffset(Builder &ir, Value *value, Constant *offset) {
  if (isZero(offset) && value->getType()->isVectorTy() == offset->getType()->isVectorTy())
    return value;
  return value->getType()->isPtrOrPtrVectorTy() ? ir.CreatePtrAdd(value, offset)
                                                : ir.CreateAdd(value, offset);
}

Constant *getOffset(const LanePattern &pattern, unsigned lane, Type *type) {
  const unsigned bits = getPatternBits(type);
  return ConstantInt::getSigned(IntegerType::get(type->getContext(), bits),
                                pattern.getDistance(lane, pattern.groupSize, bits));
}

} // namespace

SmallVector<Value **> WarpValue::getParts() {
  SmallVector<Value **> parts(make_pointer_range(bases));
  for (Value **part : {&holds, &vector})
    if (*part)
      parts.push_back(part);
  return parts;
}

Type *getWideType(Type *type) {
  if (type->isArrayTy())
    return ArrayType::get(getWideType(type->getArrayElementType()), type->getArrayNumElements());
  if (type->isStructTy())
    return StructType::get(type->getContext(), to_vector(map_range(type->subtypes(), getWideType)));
  return FixedVectorType::get(type, laneCount);
}

Value *emitSlice(Builder &ir, Value *vector, unsigned first, unsigned count) {
  if (count == cast<FixedVectorType>(vector->getType())->getNumElements())
    return vector;
  return ir.CreateShuffleVector(vector, createSequentialMask(first, count, 0));
}

WarpBuilder::WarpBuilder(Function &result, const WarpAnalysis &analysis, const Target &target)
    : analysis(analysis), target(target), ir(result.getContext()), result_(result) {}

WarpValue WarpBuilder::get(Value *value) {
  if (const auto *parameter = dyn_cast<Argument>(value))
    return {{result_.getArg(parameter->getArgNo())}};
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction)
    return {{value}};
  for (const auto *known : {&inBlock_, &everywhere_})
    if (const auto found = known->find(value); found != known->end())
      return found->second;
  if (!variables_.contains(instruction))
    variables_[instruction] = addVariables(*instruction);
  return load(variables_[instruction]);
}

Value *WarpBuilder::buildVector(const WarpValue &value, const LanePattern &pattern, Type *type) {
  if (pattern.isUniform())
    return splat(value.bases[0]);
  SmallVector<Value *> groups;
  for (Value *base : value.bases)
    groups.push_back(ir.CreateVectorSplat(pattern.groupSize, base));
  SmallVector<Constant *> offsets;
  for (unsigned lane = 0; lane < laneCount; ++lane)
    offsets.push_back(getOffset(pattern, lane, type));
  Value *bases = groups.size() > 1     ? concatenateVectors(ir, groups)
                 : type->isPointerTy() ? value.bases[0]
                                       : groups[0];
  return addOffset(ir, bases, ConstantVector::get(offsets));
}

Value *WarpBuilder::getVector(Value *value) {
  const LanePattern pattern = analysis.getPattern(value);
  if (pattern.guardDepth != 0)
    return emitWidened(*this, *cast<Instruction>(value));
  const WarpValue parts = get(value);
  return parts.vector ? parts.vector : buildVector(parts, pattern, value->getType());
}

Value *WarpBuilder::getLane(Value *value, unsigned lane) {
  const LanePattern pattern = analysis.getPattern(value);
  Value *base = get(value).bases[lane / pattern.groupSize];
  return pattern.isUniform() ? base
                             : addOffset(ir, base, getOffset(pattern, lane, base->getType()));
}

Value *WarpBuilder::getHolds(Value *value) {
  return analysis.getPattern(value).isGuarded ? get(value).holds : ir.getTrue();
}

Value *WarpBuilder::getNarrowest(Value *value) {
  return analysis.isUniform(value) ? getLane(value) : getVector(value);
}

WarpValue WarpBuilder::convert(Value *value, const LanePattern &pattern) {
  WarpValue converted;
  for (unsigned lane = 0; pattern.isRegular() && lane < laneCount; lane += pattern.groupSize)
    converted.bases.push_back(getLane(value, lane));
  if (pattern.isGuarded)
    converted.holds = getHolds(value);
  if (!pattern.isRegular() || pattern.isGuarded)
    converted.vector = getVector(value);
  return converted;
}

void WarpBuilder::define(Instruction &instruction, const WarpValue &value) {
  inBlock_[&instruction] = value;
  definitions_[&instruction].emplace_back(ir.GetInsertBlock(), value);
  // Functions of the lane alone stay constants, so that shuffles by them can be fixed ones.
  const auto isFixed = [&](Value *operand) {
    return isa<Constant>(operand) || everywhere_.contains(operand);
  };
  if (isPure(instruction) && !isa<PHINode>(instruction) &&
      all_of(instruction.operands(), isFixed) &&
      all_of(WarpValue(value).getParts(), [](Value **part) { return isa<Constant>(*part); }))
    everywhere_.try_emplace(&instruction, value);
}

void WarpBuilder::defineVector(Instruction &instruction, Value *vector) {
  define(instruction, {{}, nullptr, vector});
}

void WarpBuilder::defineUniform(Instruction &instruction, Value *scalar) {
  define(instruction, {{scalar}});
}

WarpValue WarpBuilder::addVariables(Instruction &instruction) {
  const LanePattern pattern = analysis.getPattern(&instruction);
  const auto add = [&](Type *type) { return addVariable(result_, type, instruction.getName()); };
  WarpValue variables;
  for (unsigned group = 0; pattern.isRegular() && group < pattern.getGroupCount(); ++group)
    variables.bases.push_back(add(instruction.getType()));
  if (pattern.isGuarded)
    variables.holds = add(ir.getInt1Ty());
  if (!pattern.isRegular() || (pattern.isGuarded && pattern.guardDepth == 0))
    variables.vector = add(getWideType(instruction.getType()));
  return variables;
}

WarpValue WarpBuilder::load(WarpValue variables) {
  for (Value **part : variables.getParts())
    *part = ir.CreateLoad(cast<AllocaInst>(*part)->getAllocatedType(), *part);
  return variables;
}

void WarpBuilder::beginBlock(Value *lanes) {
  inBlock_.clear();
  mask = lanes;
}

void WarpBuilder::forget(std::function<bool(const Instruction &)> isDead) {
  forgotten_.emplace_back(ir.GetInsertBlock(), std::move(isDead));
}

void WarpBuilder::finish() {
  for (auto &[instruction, variables] : variables_) {
    const SmallVector<Value **> places = variables.getParts();
    for (auto &[block, value] : definitions_[instruction]) {
      ir.SetInsertPoint(block->getTerminator());
      for (const auto [part, place] : zip_equal(value.getParts(), places))
        ir.CreateStore(*part, *place);
    }
    // Only a block with a frontier can seem to be skipped on the way to a use of its values.
    if (analysis.frontiers.isEmpty(instruction->getParent()))
      continue;
    for (const auto &[block, isDead] : forgotten_) {
      ir.SetInsertPoint(&block->front());
      for (Value **place : isDead(*instruction) ? places : SmallVector<Value **>())
        ir.CreateStore(PoisonValue::get(cast<AllocaInst>(*place)->getAllocatedType()), *place);
    }
  }
}

Value *WarpBuilder::splat(Value *scalar) {
  if (!scalar->getType()->isAggregateType())
    return ir.CreateVectorSplat(laneCount, scalar);
  Value *wide = PoisonValue::get(getWideType(scalar->getType()));
  for (unsigned i = 0; i < countMembers(scalar->getType()); ++i)
    wide = ir.CreateInsertValue(wide, splat(ir.CreateExtractValue(scalar, i)), i);
  return wide;
}

Value *WarpBuilder::blend(Value *condition, Value *chosen, Value *other) {
  if (isAllOnes(condition))
    return chosen;
  if (!chosen->getType()->isAggregateType())
    return ir.CreateSelect(condition, chosen, other);
  for (unsigned i = 0; i < countMembers(chosen->getType()); ++i) {
    Value *member = ir.CreateExtractValue(chosen, i);
    chosen =
        ir.CreateInsertValue(chosen, blend(condition, member, ir.CreateExtractValue(other, i)), i);
  }
  return chosen;
}

Value *WarpBuilder::toLanes(Value *bits) {
  if (auto *constant = dyn_cast<Constant>(bits);
      constant && !constant->containsConstantExpression() && !isa<ConstantExpr>(constant)) {
    std::uint32_t lanes = 0;
    for (unsigned lane = 0; lane < laneCount; ++lane)
      lanes |= std::uint32_t{isAllOnes(constant->getAggregateElement(lane))} << lane;
    return ir.getInt32(lanes);
  }
  // An idle lane's bit may be poison, which must not spread to the others.
  return ir.CreateBitCast(ir.CreateFreeze(bits), ir.getInt32Ty());
}

Value *WarpBuilder::toBits(Value *lanes) {
  const auto *constant = dyn_cast<ConstantInt>(lanes);
  if (!constant)
    return ir.CreateBitCast(lanes, getWideType(ir.getInt1Ty()));
  SmallVector<Constant *> bits;
  for (unsigned lane = 0; lane < laneCount; ++lane)
    bits.push_back(ir.getInt1(constant->getValue()[lane]));
  return ConstantVector::get(bits);
}

Value *WarpBuilder::getLanesWhere(Value *condition) {
  Value *lanes = toLanes(getVector(condition));
  return isFull() ? lanes : ir.CreateAnd(lanes, mask);
}

Value *WarpBuilder::getFirstLane(Value *lanes) {
  return isAllOnes(lanes) ? ir.getInt32(0)
                          : ir.CreateBinaryIntrinsic(Intrinsic::cttz, lanes, ir.getTrue());
}

Constant *WarpBuilder::getLaneNumbers() const {
  return ConstantDataVector::get(ir.getContext(), to_vector(seq<std::uint32_t>(laneCount)));
}

SmallVector<Value *> WarpBuilder::emitChoice(Value *condition, Arm likely, Arm unlikely) {
  if (isa<ConstantInt>(condition))
    return isAllOnes(condition) ? likely() : unlikely();
  const std::array arms{addBlock(ir, "likely"), addBlock(ir, "unlikely")};
  BasicBlock *join = addBlock(ir, "join");
  ir.CreateCondBr(condition, arms[0], arms[1],
                  MDBuilder(ir.getContext()).createBranchWeights(100, 1));
  SmallVector<Value *> joined;
  for (BasicBlock *arm : arms) {
    ir.SetInsertPoint(arm);
    const SmallVector<Value *> results = arm == arms[0] ? likely() : unlikely();
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (arm == arms[0])
        joined.push_back(Builder(join).CreatePHI(results[i]->getType(), 2));
      cast<PHINode>(joined[i])->addIncoming(results[i], ir.GetInsertBlock());
    }
    ir.CreateBr(join);
  }
  ir.SetInsertPoint(join);
  return joined;
}

void WarpBuilder::emitIfAny(Value *lanes, function_ref<void()> unlikely) {
  const auto nothing = [] { return SmallVector<Value *>(); };
  emitChoice(ir.CreateIsNull(lanes), nothing, [&] { return unlikely(), nothing(); });
}

} // namespace streamexecutor::compiler
