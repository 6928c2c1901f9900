/// \file
/// Comparison and selection.
#include "compiler/assembly/Families.h"
#include "compiler/assembly/Reals.h"

namespace streamexecutor::compiler::assembly {
namespace {

template <typename Meaning, std::size_t count>
Meaning takeMeaning(Operation &op, const std::pair<StringRef, Meaning> (&table)[count]) {
  for (const auto &[modifier, meaning] : table)
    if (op.take(modifier))
      return meaning;
  throw Refusal{"it does not say what to test"};
}

Value *emitComparison(Operation &op, DataType type) {
  if (!type.isFloat()) {
    Value *a = op.read(1, type);
    return emitIntegerComparison(op, a, op.read(2, type), type.isSigned());
  }
  using enum CmpInst::Predicate;
  constexpr std::pair<StringRef, CmpInst::Predicate> relations[] = {
      {"eq", FCMP_OEQ},  {"ne", FCMP_ONE},  {"lt", FCMP_OLT},  {"le", FCMP_OLE},  {"gt", FCMP_OGT},
      {"ge", FCMP_OGE},  {"equ", FCMP_UEQ}, {"neu", FCMP_UNE}, {"ltu", FCMP_ULT}, {"leu", FCMP_ULE},
      {"gtu", FCMP_UGT}, {"geu", FCMP_UGE}, {"num", FCMP_ORD}, {"nan", FCMP_UNO}};
  const Reals reals(op);
  Value *a = reals.read(1, type), *b = reals.read(2, type);
  return op.ir.CreateFCmp(takeMeaning(op, relations), a, b);
}

/// The bits that `set` gives for true.
std::uint32_t getTruth(DataType type) {
  using enum DataType::Kind;
  return type.kind == Real   ? 0x3f800000
         : type.kind == F16  ? 0x3c00
         : type.kind == Bf16 ? 0x3f80
                             : ~0U;
}

} // namespace

Value *emitIntegerComparison(Operation &op, Value *a, Value *b, bool isSigned) {
  using enum CmpInst::Predicate;
  const std::pair<StringRef, CmpInst::Predicate> relations[] = {
      {"eq", ICMP_EQ},
      {"ne", ICMP_NE},
      {"lt", isSigned ? ICMP_SLT : ICMP_ULT},
      {"le", isSigned ? ICMP_SLE : ICMP_ULE},
      {"gt", isSigned ? ICMP_SGT : ICMP_UGT},
      {"ge", isSigned ? ICMP_SGE : ICMP_UGE},
      {"lo", ICMP_ULT},
      {"ls", ICMP_ULE},
      {"hi", ICMP_UGT},
      {"hs", ICMP_UGE}};
  return op.ir.CreateICmp(takeMeaning(op, relations), a, b);
}

void lowerComparison(Operation &op) {
  Builder &ir = op.ir;
  const DataType result = op.name == "set" ? op.takeType() : pred;
  Value *holds = emitComparison(op, op.takeType()), *fails = ir.CreateNot(holds);
  if (const StringRef join = op.takeAnyOf({"and", "or", "xor"}); !join.empty())
    for (Value **outcome : {&holds, &fails})
      *outcome = ir.CreateBinOp(join == "and"  ? Instruction::And
                                : join == "or" ? Instruction::Or
                                               : Instruction::Xor,
                                *outcome, op.read(3, pred));
  if (op.name == "setp")
    op.writePair(holds, fails);
  else
    op.write(ir.CreateSelect(holds, ir.getInt32(getTruth(result)), ir.getInt32(0)));
}

void lowerSelection(Operation &op) {
  Builder &ir = op.ir;
  const DataType type = op.takeType();
  Value *condition = nullptr;
  if (op.name == "selp") {
    condition = op.read(3, pred);
  } else if (const DataType tested = op.takeType(); tested.isFloat()) {
    Value *x = Reals(op).read(3, tested);
    condition = ir.CreateFCmpOGE(x, ConstantFP::get(x->getType(), 0));
  } else {
    condition = ir.CreateIsNotNeg(op.read(3, tested));
  }
  Value *a = op.read(1, type);
  op.write(ir.CreateSelect(condition, a, op.read(2, type)));
}

void lowerClassTest(Operation &op) {
  const std::pair<StringRef, FPClassTest> classes[] = {
      {"finite", fcFinite},  {"infinite", fcInf},           {"number", ~fcNan},
      {"notanumber", fcNan}, {"normal", fcNormal | fcZero}, {"subnormal", fcSubnormal}};
  Value *x = Reals(op).read(1, op.takeType());
  op.write(op.ir.createIsFPClass(x, takeMeaning(op, classes)));
}

} // namespace streamexecutor::compiler::assembly
