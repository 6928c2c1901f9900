/// \file
/// The registers that describe the thread and the machine. The device seems to have one
/// multiprocessor, on which every block runs.
#include "compiler/assembly/Families.h"
#include "compiler/passes/Primitives.h"

namespace streamexecutor::compiler::assembly {
namespace {

/// Null unless `relation` is one of eq, lt, le, gt and ge.
Value *emitLaneMask(Builder &ir, StringRef relation) {
  constexpr std::pair<StringRef, std::uint32_t> atLaneZero[] = {
      {"eq", 1}, {"ge", ~0U}, {"lt", ~0U}, {"gt", ~1U}, {"le", ~1U}};
  for (const auto &[name, bits] : atLaneZero)
    if (relation == name) {
      Value *mask = ir.CreateShl(ir.getInt32(bits), emit(ir, Index::Lane));
      return relation.starts_with('l') ? ir.CreateNot(mask) : mask;
    }
  return nullptr;
}

/// Null if there is none of that name.
Value *emitSpecialRegister(Operation &op, StringRef name, StringRef field) {
  Builder &ir = op.ir;
  constexpr std::pair<StringRef, Index> vectors[] = {{"%tid", Index::Thread},
                                                     {"%ctaid", Index::Block},
                                                     {"%ntid", Index::BlockDim},
                                                     {"%nctaid", Index::GridDim}};
  for (const auto &[known, index] : vectors)
    if (name == known && is_contained({"x", "y", "z"}, field))
      return emit(ir, index + (field[0] - 'x'));
  if (!field.empty())
    return nullptr;

  constexpr std::pair<StringRef, std::uint32_t> constants[] = {
      {"%smid", 0}, {"%nsmid", 1}, {"%nwarpid", 64}};
  for (const auto &[known, value] : constants)
    if (name == known)
      return ir.CreateFreeze(ir.getInt32(value));
  constexpr std::pair<StringRef, StringRef> clocks[] = {
      {"%clock", "clock64()"},
      {"%clock64", "clock64()"},
      {"%clock_hi", "clock64() >> 32"},
      {"%globaltimer", "__se::ptx::readTimer()"},
      {"%globaltimer_lo", "__se::ptx::readTimer()"},
      {"%globaltimer_hi", "__se::ptx::readTimer() >> 32"}};
  for (const auto &[known, expression] : clocks)
    if (name == known)
      return op.library.emit(ir, expression, ir.getInt64Ty(), {});
  if (name == "%laneid")
    return emit(ir, Index::Lane);
  if (name == "%dynamic_smem_size")
    return emit(ir, Index::SharedBytes);
  if (name == "%warpid")
    return ir.CreateLShr(emitThreadRank(ir), 5);
  return name.consume_front("%lanemask_") ? emitLaneMask(ir, name) : nullptr;
}

} // namespace

Value *readSpecialRegister(Operation &op, const Operand &operand) {
  if (Value *value = emitSpecialRegister(op, operand.name, operand.field))
    return value;
  throw Refusal{"'" + operand.name +
                "' is no register of this function, nor a special one that is "
                "supported"};
}

} // namespace streamexecutor::compiler::assembly
