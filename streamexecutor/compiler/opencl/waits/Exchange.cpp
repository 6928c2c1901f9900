#include "compiler/opencl/waits/Exchange.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/opencl/waits/Divergence.h"
#include "compiler/opencl/waits/SubGroups.h"

namespace streamexecutor::compiler::opencl {
namespace {

/// The element of the warp's first lane, or of its lane `lane`.
Value *getWarpElement(Builder &ir, Type *type, Value *array, Value *lane) {
  Value *first = ir.CreateAnd(ir.CreateTrunc(emitRank(ir), ir.getInt32Ty()), ~(warpSize - 1));
  return ir.CreateGEP(type, array, ir.CreateOr(first, lane));
}

/// A reduction combines a shuffle's result with the word that went into it. If that word is read
/// back from local memory, a CPU driver need not keep a second copy across the barrier. So those
/// uses are given to a placeholder, which is returned.
Instruction *separateOwnWord(CallInst &shuffle) {
  Value *word = shuffle.getArgOperand(2);
  const auto *cast = dyn_cast<BitCastInst>(word);
  Value *source = cast ? cast->getOperand(0) : word;
  BasicBlock *resume = shuffle.getParent()->getSingleSuccessor();
  auto *own = llvm::cast<Instruction>(Builder(shuffle.getNextNode()).CreateFreeze(word));
  if (isa<Constant>(source))
    return own;
  Value *ownSource = Builder(resume->getFirstNonPHI()).CreateBitCast(own, source->getType());
  SmallPtrSet<const Value *, 8> results{&shuffle};
  for (Instruction &user : make_range(resume->getFirstNonPHIIt(), resume->end()))
    if (any_of(user.operands(), [&](const Value *operand) { return results.contains(operand); })) {
      results.insert(&user);
      user.replaceUsesOfWith(source, ownSource);
    }
  return own;
}

} // namespace

Exchange::Exchange(Function &kernel, unsigned maxThreads, Means means)
    : kernel_(kernel), maxThreads_(maxThreads), means_(means) {
  for (CallInst *wait : findWaits(kernel))
    if (getPrimitive(wait) == Primitive::Shuffle && !wait->use_empty())
      shuffles_[wait] = {findDistances(wait->getArgOperand(3)), separateOwnWord(*wait)};
}

/// Gives the count of the array's uses, with this one.
Value *Exchange::takeTurn(Builder &ir, Array &array, unsigned bits, unsigned halfCount) {
  // With a margin at each end, a lane may read at any distance and then ignore what it got.
  if (!array.memory) {
    Value *start = addLocalArray(kernel_, bits, 2 * (halfCount + warpSize));
    array = {ir.CreateConstGEP1_32(ir.getIntNTy(bits), start, warpSize),
             addVariable(kernel_, ir.getInt32Ty(), "turn")};
  }
  Value *turn = ir.CreateAdd(ir.CreateLoad(ir.getInt32Ty(), array.turn), ir.getInt32(1));
  ir.CreateStore(turn, array.turn);
  return turn;
}

Value *Exchange::publish(Builder &ir, Value *value) {
  Type *type = value->getType();
  Array &array = type->isIntegerTy(8) ? bytes_ : words_;
  Value *turn = takeTurn(ir, array, type->getIntegerBitWidth(), maxThreads_);
  Value *half =
      ir.CreateGEP(ArrayType::get(type, maxThreads_), array.memory, ir.CreateAnd(turn, 1));
  ir.CreateStore(value, ir.CreateGEP(type, half, emitRank(ir)));
  emitBarrier(ir);
  return half;
}

Value *Exchange::emitBallot(Builder &ir, Value *condition) {
  if (means_ == Means::SubGroups)
    return emitSubGroupBallot(ir, condition);
  Value *votes = publish(ir, ir.CreateZExt(condition, ir.getInt8Ty()));
  return emitBuiltin(ir, "se_warp_gather_votes($0)", ir.getInt32Ty(),
                     getWarpElement(ir, ir.getInt8Ty(), votes, ir.getInt32(0)), Effects::Memory);
}

Value *Exchange::emitMatch(Builder &ir, Value *word) {
  Value *warp = getWarpElement(ir, ir.getInt32Ty(), publish(ir, word), ir.getInt32(0));
  return emitBuiltin(ir, "se_warp_find_equal($0, $1)", ir.getInt32Ty(), {warp, word},
                     Effects::Memory);
}

Value *Exchange::emitShuffle(Builder &ir, CallInst &shuffle, Value *isActive) {
  Type *word = ir.getInt32Ty();
  Value *own = ir.CreateSelect(isActive, shuffle.getArgOperand(2), ir.getInt32(0));
  const Shuffle &facts = shuffles_.at(&shuffle);
  if (means_ == Means::SubGroups)
    if (Value *result = emitSubGroupShuffle(ir, own, facts.distances))
      return result;

  Value *all = publish(ir, own);
  const auto read = [&](const Distance &distance) -> Value * {
    return ir.CreateLoad(word, ir.CreateGEP(word, ir.CreateGEP(word, all, emitRank(ir)),
                                            ir.getInt64(distance.lanesAway)));
  };
  replace(facts.own, read({}));
  if (!facts.distances.empty() && facts.distances.size() <= 2)
    return emitChoice(ir, facts.distances, read);
  Value *lane = ir.CreateAnd(ir.CreateFreeze(shuffle.getArgOperand(3)), warpSize - 1);
  return ir.CreateLoad(word, getWarpElement(ir, word, all, lane));
}

Value *Exchange::lower(Builder &ir, CallInst &wait, Value *isActive) {
  if (wait.use_empty()) {
    emitBarrier(ir);
    return nullptr;
  }
  Type *word = ir.getInt32Ty();
  const auto vote = [&](unsigned argument) {
    return emitBallot(
        ir, ir.CreateLogicalAnd(isActive, ir.CreateIsNotNull(wait.getArgOperand(argument))));
  };
  switch (getPrimitive(&wait)) {
  case Primitive::Barrier:
    return markUniform(emitBuiltin(ir, "se_warp_count_votes($0, $1)", word,
                                   {publish(ir, vote(1)), emitThreadCount(ir)}, Effects::Memory));
  case Primitive::Shuffle:
    return emitShuffle(ir, wait, isActive);
  case Primitive::Ballot:
    return ir.CreateAnd(vote(2), wait.getArgOperand(1));
  case Primitive::Match: {
    Value *lanes = ir.CreateAnd(emitBallot(ir, isActive), wait.getArgOperand(1));
    for (const unsigned shift : {0, 32})
      lanes = ir.CreateAnd(
          emitMatch(ir, ir.CreateTrunc(ir.CreateLShr(wait.getArgOperand(2), shift), word)), lanes);
    return lanes;
  }
  default:
    return emitBallot(ir, isActive);
  }
}

// A mark is the number of its turn, so an old one needs no clearing.
Value *Exchange::emitAny(Builder &ir, Value *condition) {
  Value *turn = takeTurn(ir, marks_, 32, 1);
  Value *mark = ir.CreateGEP(ir.getInt32Ty(), marks_.memory, ir.CreateAnd(turn, 1));
  emitBuiltin(ir, "if ($0) *(local se_uint *)$1 = $2", ir.getVoidTy(), {condition, mark, turn},
              Effects::Memory);
  emitBarrier(ir);
  return markUniform(
      cast<Instruction>(ir.CreateICmpEQ(ir.CreateLoad(ir.getInt32Ty(), mark), turn)));
}

bool Exchange::finish() {
  Builder ir(kernel_.getEntryBlock().getTerminator());
  for (const Array &array : {words_, bytes_, marks_})
    if (array.memory)
      ir.CreateStore(ir.getInt32(0), array.turn);
  for (const auto &[array, bytes] : {std::pair(words_, 4), {bytes_, 1}})
    if (array.memory)
      emitBuiltin(ir, "se_warp_clear_missing_lanes($0, $1, $2, $3, $4)", ir.getVoidTy(),
                  {array.memory, ir.getInt32(bytes), ir.getInt32(maxThreads_), emitRank(ir),
                   emitThreadCount(ir)},
                  Effects::Memory);
  if (marks_.memory) {
    emitBuiltin(ir, "if ($1 == 0) *(local se_ulong *)$0 = 0", ir.getVoidTy(),
                {marks_.memory, emitRank(ir)}, Effects::Memory);
    emitBarrier(ir);
  }
  return words_.memory || bytes_.memory;
}

} // namespace streamexecutor::compiler::opencl
