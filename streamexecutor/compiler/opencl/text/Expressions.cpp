#include "compiler/opencl/text/Expressions.h"

#include "compiler/opencl/Builtins.h"

#include <llvm/ADT/StringExtras.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// Converts an integer expression to `type`, and clears its unused bits.
std::string narrow(const std::string &expression, const Type *type) {
  const unsigned bits = type->getIntegerBitWidth();
  if (isWide(type))
    return fill("se_wide_cut($0, $1)", {expression, std::to_string(bits)});
  if (bits >= 8 && isPowerOf2_32(bits))
    return fill("($0)($1)", {spellType(type), expression});
  return fill("($0)(($1) & $2ul)", {spellType(type), expression, std::to_string(maxUIntN(bits))});
}

std::string spellOperator(unsigned opcode) {
  using I = Instruction;
  const std::pair<std::vector<unsigned>, const char *> operators[] = {
      {{I::Add, I::FAdd}, "+"},
      {{I::Sub, I::FSub}, "-"},
      {{I::Mul, I::FMul}, "*"},
      {{I::UDiv, I::SDiv, I::FDiv}, "/"},
      {{I::URem, I::SRem}, "%"},
      {{I::Shl}, "<<"},
      {{I::LShr, I::AShr}, ">>"},
      {{I::And}, "&"},
      {{I::Or}, "|"},
      {{I::Xor}, "^"}};
  for (const auto &[opcodes, text] : operators)
    if (is_contained(opcodes, opcode))
      return text;
  return "";
}

std::string spellBinary(const BinaryOperator &operation, const Operands &operands) {
  const Value *a = operation.getOperand(0), *b = operation.getOperand(1);
  const Type *type = operation.getType();
  const unsigned opcode = operation.getOpcode();
  if (type->isFloatingPointTy())
    return fill(opcode == Instruction::FRem ? "fmod($0, $2)" : "$0 $1 $2",
                {operands.get(a), spellOperator(opcode), operands.get(b)});
  if (isWide(type) && !operation.isBitwiseLogicOp())
    return operation.isIntDivRem()
               ? ""
               : narrow(fill("se_wide_$0($1, $2)",
                             {operation.getOpcodeName(),
                              opcode == Instruction::AShr ? operands.getSigned(a) : operands.get(a),
                              operands.get(b)}),
                        type);

  // Signed arithmetic tells the driver that it does not wrap.
  const auto *either = dyn_cast<PossiblyDisjointInst>(&operation);
  const bool isSum =
      either && either->isDisjoint() && !isWide(type) && type->getIntegerBitWidth() >= 32;
  const bool neverWraps =
      isSum || (isa<OverflowingBinaryOperator>(operation) && operation.hasNoSignedWrap());
  if (const auto *count = dyn_cast<ConstantInt>(b);
      opcode == Instruction::Shl && neverWraps && count &&
      count->getZExtValue() + 1 < std::min(type->getIntegerBitWidth(), 31U))
    return narrow(
        fill("$0 * $1", {operands.getSigned(a), std::to_string(1 << count->getZExtValue())}), type);
  const bool isSigned =
      (neverWraps && opcode != Instruction::Shl) ||
      is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, opcode);
  const auto get = isSigned ? &Operands::getSigned : &Operands::getUnsigned;
  return narrow(fill("$0 $1 $2",
                     {(operands.*get)(a), isSum ? "+" : spellOperator(opcode), (operands.*get)(b)}),
                type);
}

/// `name` is one of eq, ne, gt, ge, lt and le.
std::string spellRelation(StringRef name) {
  return name == "eq"   ? "=="
         : name == "ne" ? "!="
                        : std::string(name[0] == 'g' ? ">" : "<") + (name[1] == 'e' ? "=" : "");
}

std::string spellRealComparison(CmpInst::Predicate predicate, const std::string &a,
                                const std::string &b) {
  if (predicate == CmpInst::FCMP_FALSE)
    return "false";
  if (!CmpInst::isOrdered(predicate))
    return "!(" + spellRealComparison(CmpInst::getInversePredicate(predicate), a, b) + ")";
  if (predicate == CmpInst::FCMP_ORD)
    return fill("($0 == $0) & ($1 == $1)", {a, b});
  if (predicate == CmpInst::FCMP_ONE)
    return fill("($0 < $1) | ($0 > $1)", {a, b});
  return fill("$0 $2 $1", {a, b, spellRelation(CmpInst::getPredicateName(predicate).take_back(2))});
}

std::string spellComparison(const CmpInst &comparison, const Operands &operands) {
  const Value *a = comparison.getOperand(0), *b = comparison.getOperand(1);
  if (comparison.isFPPredicate())
    return spellRealComparison(comparison.getPredicate(), operands.get(a), operands.get(b));
  const std::string relation =
      spellRelation(CmpInst::getPredicateName(comparison.getPredicate()).take_back(2));
  const bool isSigned = comparison.isSigned();
  if (a->getType()->isPointerTy())
    return fill("($3)$0 $2 ($3)$1", {operands.getNumber(a), operands.getNumber(b), relation,
                                     isSigned ? "long" : "ulong"});
  const auto get = isSigned ? &Operands::getSigned : &Operands::get;
  return fill(isWide(a->getType()) ? "se_wide_compare($0, $1, $3) $2 0" : "$0 $2 $1",
              {(operands.*get)(a), (operands.*get)(b), relation, isSigned ? "true" : "false"});
}

std::string spellResize(const Value *x, const Type *to, bool isSigned, const Operands &operands) {
  // Intel's vectoriser loses track of a thread's index that has been narrowed and widened again.
  if (getPrimitive(x) == Primitive::Index && getSelector(x) < to_underlying(Index::Block) &&
      to->isIntegerTy(64))
    return spellIndexCall(static_cast<Index>(getSelector(x)));
  const std::string value = isSigned ? operands.getSigned(x) : operands.get(x);
  if (isWide(x->getType()) == isWide(to))
    return narrow(value, to);
  if (!isWide(to))
    return narrow(value + ".x", to);
  return narrow(fill(isSigned ? "(ulong2)((ulong)(long)$0, (ulong)((long)$0 >> 63))"
                              : "(ulong2)((ulong)$0, 0ul)",
                     {value}),
                to);
}

std::string spellCast(const CastInst &conversion, const Operands &operands) {
  const Value *x = conversion.getOperand(0);
  const Type *to = conversion.getType();
  const unsigned opcode = conversion.getOpcode();
  if (isa<TruncInst, ZExtInst, SExtInst>(conversion)) {
    // A driver's vectoriser follows only a signed index.
    const bool isSigned =
        opcode == Instruction::SExt || (opcode == Instruction::ZExt && conversion.hasNonNeg());
    return spellResize(x, to, isSigned, operands);
  }
  if (opcode == Instruction::BitCast)
    return isPowerOf2_32(to->getPrimitiveSizeInBits()) && !operands.getType(x).empty()
               ? fill("as_$0($1)", {spellType(to), operands.get(x)})
               : "";
  if (isWide(to) || isWide(x->getType()))
    return "";
  const std::string whole = to->getScalarSizeInBits() > 32 ? "long" : "int";
  switch (opcode) {
  case Instruction::PtrToInt:
    return narrow(operands.getNumber(x), to);
  case Instruction::IntToPtr: {
    const Spaces spaces = operands.pointers.getSpaces(&conversion);
    return fill(spaces.size() == 1 ? "SE_UNTAG($0, (ulong)$1)" : "(ulong)$1",
                {spellSpace(spaces[0]).str(), operands.get(x)});
  }
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return narrow(
        fill(opcode == Instruction::FPToSI ? "($0)$1" : "(u$0)$1", {whole, operands.get(x)}), to);
  case Instruction::AddrSpaceCast:
    return "";
  default:
    return fill("($0)$1", {spellType(to), opcode == Instruction::SIToFP ? operands.getSigned(x)
                                                                        : operands.get(x)});
  }
}

std::string spellCall(const CallInst &call, const Operands &operands) {
  if (getPrimitive(&call) == Primitive::Index)
    return spellIndexCall(static_cast<Index>(getSelector(&call)));
  const StringRef pattern = getPattern(call);
  SmallVector<std::string> arguments;
  for (const Value *argument : call.args())
    arguments.push_back(operands.get(argument));
  if (!pattern.empty())
    return fill(pattern, arguments);
  const Function *callee = call.getCalledFunction();
  return !callee || callee->isDeclaration()
             ? ""
             : fill("$0($1)", {callee->getName().str(), join(arguments, ", ")});
}

std::string spellElement(const Value *index) {
  const auto *number = dyn_cast<ConstantInt>(index);
  return number ? ".s" + utohexstr(number->getZExtValue()) : "";
}

} // namespace

std::string spellIndexCall(Index index) {
  constexpr const char *functions[] = {"get_local_id", "get_group_id", "get_local_size",
                                       "get_num_groups"};
  const unsigned place = to_underlying(index);
  return index == Index::Lane ? "se_lane()"
                              : fill("$0($1)", {functions[place / 3], std::to_string(place % 3)});
}

std::string spellExpression(const Instruction &instruction, const Operands &operands) {
  const auto get = [&](unsigned i) { return operands.get(instruction.getOperand(i)); };
  const auto getAsResult = [&](unsigned i) {
    return operands.getAs(instruction.getOperand(i), &instruction);
  };
  if (const auto *conversion = dyn_cast<CastInst>(&instruction))
    return instruction.getType()->isVectorTy() && !isa<BitCastInst>(conversion)
               ? ""
               : spellCast(*conversion, operands);
  switch (instruction.getOpcode()) {
  case Instruction::Freeze:
    return getAsResult(0);
  case Instruction::Select:
    return fill("$0 ? $1 : $2", {get(0), getAsResult(1), getAsResult(2)});
  case Instruction::ExtractElement:
  case Instruction::InsertElement: {
    const std::string element =
        spellElement(instruction.getOperand(instruction.getNumOperands() - 1));
    return element.empty() ? ""
                           : fill(isa<ExtractElementInst>(instruction) ? "$0$1" : "$0, $2$1 = $3",
                                  {get(0), element, operands.get(&instruction), get(1)});
  }
  default:
    break;
  }
  if (instruction.getType()->isVectorTy())
    return "";
  if (const auto *operation = dyn_cast<BinaryOperator>(&instruction))
    return spellBinary(*operation, operands);
  if (const auto *comparison = dyn_cast<CmpInst>(&instruction))
    return spellComparison(*comparison, operands);
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return spellCall(*call, operands);
  if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction))
    return operands.computeAddress(*step);
  if (const auto *part = dyn_cast<ExtractValueInst>(&instruction))
    if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(part->getAggregateOperand()))
      return get(0) +
             (part->getIndices()[0] == 0 ? "" : " == " + operands.get(swap->getCompareOperand()));
  return instruction.getOpcode() == Instruction::FNeg
             ? fill("se_negate_$0($1)", {spellType(instruction.getType()), get(0)})
             : "";
}

} // namespace streamexecutor::compiler::opencl
