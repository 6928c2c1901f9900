#include "compiler/vector/MeetingChecks.h"

#include "compiler/cpu/Runtime.h"
#include "compiler/cpu/WaitKinds.h"

namespace streamexecutor::compiler {

MeetingChecks::MeetingChecks(WarpBuilder &warp)
    : warp_(warp), ir_(warp.ir),
      missed_(addVariable(*ir_.GetInsertBlock()->getParent(), ir_.getInt32Ty(), "missed")),
      setAside_(addVariable(*ir_.GetInsertBlock()->getParent(), ir_.getInt32Ty(), "aside")) {}

void MeetingChecks::reset() {
  for (AllocaInst *variable : {missed_, setAside_})
    ir_.CreateStore(ir_.getInt32(0), variable);
}

void MeetingChecks::noteSetAside() {
  ir_.CreateStore(ir_.CreateOr(ir_.CreateLoad(ir_.getInt32Ty(), setAside_), warp_.mask), setAside_);
}

/// Fills in one of the context's Waits, for the first of `lanes`.
void MeetingChecks::record(std::size_t field, Primitive kind, Value *line, Value *masks,
                           Value *lanes) {
  Value *lane = warp_.getFirstLane(lanes);
  Value *mask = masks->getType()->isVectorTy() ? ir_.CreateExtractElement(masks, lane) : masks;
  const std::pair<std::size_t, Value *> members[] = {
      {offsetof(Wait, kind), ir_.getInt32(getWaitKind(kind))},
      {offsetof(Wait, line), line},
      {offsetof(Wait, mask), mask},
      {offsetof(Wait, warp), emit(ir_, Index::Warp)},
      {offsetof(Wait, lane), lane}};
  for (const auto &[offset, value] : members)
    ir_.CreateStore(value, emitContextField(ir_, field + offset));
}

void MeetingChecks::fail() {
  emitRuntimeCall(ir_, ir_.getVoidTy(), offsetof(Context, failToMeet), {})->setDoesNotReturn();
}

void MeetingChecks::check(CallInst &wait, Value *elsewhere) {
  constexpr std::size_t first = offsetof(Context, first), second = offsetof(Context, second);
  const Primitive kind = getPrimitive(&wait);
  Value *zero = ir_.getInt32(0);
  Value *line = ir_.getInt32(getSelector(&wait));
  Value *masks = hasMask(kind) ? warp_.getNarrowest(wait.getArgOperand(1)) : zero;
  Value *missed = ir_.CreateLoad(ir_.getInt32Ty(), missed_);
  Value *late = ir_.CreateAnd(missed, warp_.mask);
  warp_.emitIfAny(late, [&] { record(second, kind, line, masks, late), fail(); });
  if (!hasMask(kind))
    return;

  Value *named = masks, *includeSelf = masks;
  if (masks->getType()->isVectorTy()) {
    named = ir_.CreateOrReduce(warp_.blend(warp_.toBits(warp_.mask), masks, warp_.splat(zero)));
    Value *own = ir_.CreateShl(warp_.splat(ir_.getInt32(1)), warp_.getLaneNumbers());
    includeSelf = warp_.toLanes(ir_.CreateIsNotNull(ir_.CreateAnd(masks, own)));
  }
  Value *leftOut =
      isAllOnes(includeSelf) ? zero : ir_.CreateAnd(ir_.CreateNot(includeSelf), warp_.mask);
  warp_.emitIfAny(leftOut, [&] {
    record(first, kind, line, masks, leftOut);
    record(second, kind, line, masks, leftOut);
    fail();
  });
  if (warp_.isFull())
    return;
  Value *atBarrier = ir_.CreateAnd(named, ir_.CreateLoad(ir_.getInt32Ty(), setAside_));
  warp_.emitIfAny(atBarrier, [&] {
    record(first, kind, line, masks, warp_.mask);
    record(second, Primitive::Barrier, zero, zero, atBarrier);
    fail();
  });
  Value *absent = isZero(elsewhere) ? zero : ir_.CreateAnd(named, elsewhere);
  warp_.emitIfAny(absent, [&] {
    record(first, kind, line, masks, warp_.mask);
    ir_.CreateStore(ir_.CreateOr(missed, absent), missed_);
  });
}

} // namespace streamexecutor::compiler
