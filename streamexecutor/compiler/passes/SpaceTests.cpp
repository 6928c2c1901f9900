#include "compiler/passes/SpaceTests.h"

#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Parameters.h"

#include <llvm/Analysis/ValueTracking.h>

namespace streamexecutor::compiler {
namespace {

/// The name of the test that holds for `object`, or nothing if that is not known.
std::optional<StringRef> findTest(const Value *object, bool isKernel) {
  const auto isStructParameter = [&](const Value *value) {
    return isKernel && isa<Argument>(value) && isPassedByAddress(*cast<Argument>(value));
  };
  if (const auto *variable = dyn_cast<GlobalVariable>(object))
    return isSharedVariable(variable)                      ? "__isShared"
           : variable->hasAttribute(cudaConstantAttribute) ? "__isConstant"
                                                           : "__isGlobal";
  if (isa<AllocaInst>(object) || isStructParameter(object))
    return "__isLocal";
  // The host can pass only addresses of global memory.
  const auto *load = dyn_cast<LoadInst>(object);
  if (load ? isStructParameter(getUnderlyingObject(load->getPointerOperand()))
           : isKernel && isa<Argument>(object))
    return "__isGlobal";
  return std::nullopt;
}

/// Whether nothing but __builtin_assume comes of it.
bool isOnlyAssumed(const Value *value) {
  return all_of(value->users(), [](const User *user) {
    return isa<AssumeInst>(user) ||
           (isa<CmpInst, CastInst, BinaryOperator, SelectInst>(user) && isOnlyAssumed(user));
  });
}

/// Makes the assumptions that come of it empty.
void dropAssumptions(Value *value) {
  for (User *user : SmallVector<User *>(value->users()))
    if (isa<AssumeInst>(user))
      user->setOperand(0, ConstantInt::getTrue(user->getContext()));
    else
      dropAssumptions(user);
}

/// Follows a pointer's choices with choices among the answers.
class Answers {
public:
  Answers(OriginTest test, Type *type) : test_(test), type_(type) {}

  /// Null if one of the choices is not known. What was emitted is then unused.
  Value *find(Value *pointer) {
    Value *answer = emit(pointer);
    return isKnown_ ? answer : nullptr;
  }

private:
  Value *emit(Value *pointer) {
    pointer = getUnderlyingObject(pointer, 0);
    if (Value *known = answers_.lookup(pointer))
      return known;
    if (auto *choice = dyn_cast<SelectInst>(pointer)) {
      Value *first = emit(choice->getTrueValue()), *second = emit(choice->getFalseValue());
      return answers_[pointer] =
                 Builder(choice).CreateSelect(choice->getCondition(), first, second);
    }
    if (auto *choice = dyn_cast<PHINode>(pointer)) {
      PHINode *answer = Builder(choice).CreatePHI(type_, choice->getNumIncomingValues());
      answers_[pointer] = answer;
      for (const auto [value, block] : zip(choice->incoming_values(), choice->blocks()))
        answer->addIncoming(emit(value), block);
      return answer;
    }
    const std::optional<bool> holds = test_(pointer);
    isKnown_ &= holds.has_value() || isa<UndefValue>(pointer);
    return ConstantInt::get(type_, holds == true ? 1 : 0);
  }

  OriginTest test_;
  Type *type_;
  bool isKnown_ = true;
  DenseMap<const Value *, Value *> answers_;
};

} // namespace

Value *emitOriginTest(Value *pointer, Type *type, OriginTest test) {
  return Answers(test, type).find(pointer);
}

void answerSpaceTests(Function &function, bool isKernel) {
  for (CallInst *call : collect<CallInst>(function)) {
    const StringRef name = call->getCalledOperand()->getName();
    if (!is_contained({"__isGlobal", "__isShared", "__isConstant", "__isLocal"}, name))
      continue;
    const auto test = [&](const Value *object) {
      const std::optional<StringRef> holding = findTest(object, isKernel);
      return holding ? std::optional(*holding == name) : std::nullopt;
    };
    if (isOnlyAssumed(call)) {
      dropAssumptions(call);
      replace(call, PoisonValue::get(call->getType()));
    } else if (Value *answer = emitOriginTest(call->getArgOperand(0), call->getType(), test)) {
      replace(call, answer);
    }
  }
}

} // namespace streamexecutor::compiler
