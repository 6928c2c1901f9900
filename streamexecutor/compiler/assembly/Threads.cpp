/// \file
/// The instructions that involve other threads, and those that end one.
#include "compiler/assembly/Families.h"
#include "compiler/passes/Primitives.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace streamexecutor::compiler::assembly {
namespace {

Value *emitLanesWhere(Operation &op, Value *mask, Value *predicate) {
  return emit(op.ir, Primitive::Ballot,
              {op.getLine(), mask, op.ir.CreateZExt(predicate, op.ir.getInt32Ty())});
}

} // namespace

void lowerShuffle(Operation &op) {
  Builder &ir = op.ir;
  op.takeOneOf({"sync"});
  op.takeOneOf({"b32"});
  const StringRef mode = op.takeOneOf({"up", "down", "bfly", "idx"});
  Value *lane = emit(ir, Index::Lane), *step = ir.CreateAnd(op.read(2, u32), 31);
  // The control word has the bits of a lane that name its segment, and the furthest lane to read.
  Value *control = op.read(3, u32), *segmentBits = ir.CreateAnd(ir.CreateLShr(control, 8), 31);
  const auto inSegment = [&](Value *place) {
    Value *start = ir.CreateAnd(lane, segmentBits);
    return ir.CreateOr(start, ir.CreateAnd(place, ir.CreateXor(segmentBits, 31)));
  };
  Value *source = mode == "up"     ? ir.CreateSub(lane, step)
                  : mode == "down" ? ir.CreateAdd(lane, step)
                  : mode == "bfly" ? ir.CreateXor(lane, step)
                                   : inSegment(step);
  Value *isInRange = ir.CreateICmp(mode == "up" ? CmpInst::ICMP_SGE : CmpInst::ICMP_SLE, source,
                                   inSegment(control));
  op.writePair(emit(ir, Primitive::Shuffle,
                    {op.getLine(), op.read(4, u32), op.read(1, u32),
                     ir.CreateSelect(isInRange, source, lane)}),
               isInRange);
}

void lowerVote(Operation &op) {
  Builder &ir = op.ir;
  op.takeOneOf({"sync"});
  const StringRef mode = op.takeOneOf({"ballot", "any", "all", "uni"});
  op.takeOneOf({mode == "ballot" ? "b32" : "pred"});
  Value *vote = op.read(1, pred), *mask = op.read(2, u32);
  Value *lanes = emitLanesWhere(op, mask, mode == "all" ? ir.CreateNot(vote) : vote);
  if (mode == "ballot" || mode == "any")
    return op.write(mode == "any" ? ir.CreateIsNotNull(lanes) : lanes);
  Value *isUnanimous = ir.CreateIsNull(lanes);
  if (mode == "uni")
    isUnanimous =
        ir.CreateOr(isUnanimous, ir.CreateIsNull(emitLanesWhere(op, mask, ir.CreateNot(vote))));
  op.write(isUnanimous);
}

void lowerMatch(Operation &op) {
  Builder &ir = op.ir;
  op.takeOneOf({"sync"});
  Value *value = ir.CreateZExt(op.read(1, op.takeIntegerType()), ir.getInt64Ty());
  Value *mask = op.read(2, u32), *equals = emit(ir, Primitive::Match, {op.getLine(), mask, value});
  if (op.takeOneOf({"any", "all"}) == "any")
    return op.write(equals);
  Value *areAll = ir.CreateICmpEQ(equals, emitLanesWhere(op, mask, ir.getTrue()));
  op.writePair(ir.CreateSelect(areAll, equals, ir.getInt32(0)), areAll);
}

void lowerReduction(Operation &op) {
  op.takeOneOf({"sync"});
  const StringRef combination = op.takeOneOf({"add", "min", "max", "and", "or", "xor"});
  const bool isSigned = op.takeOneOf({"s32", "u32", "b32"}) == "s32" && combination != "add";
  op.write(op.library.emit(
      op.ir, "__reduce_" + combination + (isSigned ? "_sync(a, (int)b, c)" : "_sync(a, b, c)"),
      op.ir.getInt32Ty(), {op.read(2, u32), op.read(1, u32), op.getLine()}));
}

void lowerActiveMask(Operation &op) {
  op.takeOneOf({"b32"});
  op.write(emit(op.ir, Primitive::Active, op.getLine()));
}

void lowerBarrier(Operation &op) {
  Builder &ir = op.ir;
  if (op.take("warp") && !op.takeOneOf({"sync"}).empty())
    return void(emitLanesWhere(op, op.read(0, u32), ir.getTrue()));
  op.take("cta");
  // Threads that are not aligned may meet at different lines, which line zero allows.
  Value *line = op.take("aligned") || op.name == "bar" ? op.getLine() : ir.getInt32(0);
  const bool reduces = op.take("red");
  if (op.take("cluster") || (!reduces && !op.take("sync")) || op.hasOperand(reduces ? 3 : 1))
    throw Refusal{"only a barrier for the whole block is supported"};
  op.getOperand(reduces ? 1 : 0); // Since all threads wait, its number does not matter.
  if (!reduces)
    return void(emit(ir, Primitive::Barrier, {line, ir.getInt32(0)}));

  const StringRef mode = op.takeOneOf({"popc", "and", "or"});
  op.takeOneOf({mode == "popc" ? "u32" : "pred"});
  Value *vote = mode == "and" ? ir.CreateNot(op.read(2, pred)) : op.read(2, pred);
  Value *count = emit(ir, Primitive::Barrier, {line, ir.CreateZExt(vote, ir.getInt32Ty())});
  op.write(mode == "popc" ? count
           : mode == "or" ? ir.CreateIsNotNull(count)
                          : ir.CreateIsNull(count));
}

void lowerEnd(Operation &op) {
  Builder &ir = op.ir;
  if (op.name == "exit")
    return void(ir.CreateCall(
        ir.GetInsertBlock()->getModule()->getOrInsertFunction(exitName, ir.getVoidTy())));
  const DebugLoc place = ir.getCurrentDebugLocation();
  emit(ir, Primitive::Fail,
       {ir.CreateGlobalString(place ? place->getFilename() : ""), op.getLine(),
        ir.CreateGlobalString("the kernel reached a trap"), ir.CreateGlobalString("")});
}

} // namespace streamexecutor::compiler::assembly
