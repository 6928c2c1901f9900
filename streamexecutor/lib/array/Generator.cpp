#include "array/Generator.h"

#include "array/ProgramKernel.h"
#include "support/Errors.h"

#include <streamexecutor/detail/BadIndex.h>

namespace streamexecutor::detail {
namespace {

constexpr std::size_t longestName = 48;

bool isShortFloat(NumberType type) {
  return type.kind == NumberType::Half || type.kind == NumberType::BFloat;
}

/// As it lies in memory.
std::string getStoredType(NumberType type) {
  const char kind = type.kind == NumberType::Bool ? NumberType::Unsigned : type.kind;
  return fmt::format("{}{}", kind, type.bytes * 8);
}

std::string getValueType(NumberType type) {
  return type.kind == NumberType::Bool ? "bool" : getStoredType(type);
}

std::string getWrappingType(NumberType type) {
  return getStoredType(
      {type.kind == NumberType::Float ? type.kind : NumberType::Unsigned, type.bytes});
}

/// The value that changes nothing when it is combined with another.
std::string getNeutral(Combiner combiner, NumberType type) {
  if (combiner == Combiner::Add)
    return "0";
  const bool largest = combiner == Combiner::Min;
  if (type.kind == NumberType::Float)
    return largest ? "SE_BITS_f32(0x7f800000U)" : "SE_BITS_f32(0xff800000U)";
  const std::uint64_t ones =
      type.kind == NumberType::Bool ? 1 : UINT64_MAX >> (64 - type.bytes * 8);
  if (type.kind == NumberType::Signed)
    return fmt::format("{:#x}UL", largest ? ones / 2 : ones / 2 + 1);
  return fmt::format("{:#x}UL", largest ? ones : 0);
}

} // namespace

std::string_view getOrderingMacros(const DeviceInfo &device) noexcept {
  // The next kernel may start at once, since it too waits before it touches memory. Every thread
  // must wait, or this kernel could end, and release the next, ahead of the one before it.
  if (device.has(Capability::ProgrammaticDependentLaunch))
    return "#define SE_RELEASE_LATER_WORK() asm volatile(\"griddepcontrol.launch_dependents;\")\n"
           "#define SE_AWAIT_EARLIER_WORK() asm volatile(\"griddepcontrol.wait;\" ::: "
           "\"memory\")\n";
  return "#define SE_RELEASE_LATER_WORK()\n#define SE_AWAIT_EARLIER_WORK()\n";
}

Generator::Generator(const ArrayProgram &program)
    : program_(program), name_(fmt::format("array_{}", getOperationName(program.kind))) {
  if (program.kind == ProgramKind::Map)
    widestBytes_ = program.root->type.bytes;
  result_ = visit(*program.root);
}

std::size_t Generator::getSlotCount() const noexcept {
  const bool hasBlockValues = program_.totals || program_.kind == ProgramKind::ArgMin ||
                              program_.kind == ProgramKind::ArgMax;
  return 1 + program_.arrayCount + checksIndices_ + hasBlockValues;
}

std::string Generator::visit(const NodeInfo &node) {
  usesDouble_ |= node.type.kind == NumberType::Float && node.type.bytes == 8;
  usesShortFloats_ |= isShortFloat(node.type);
  const bool varies =
      node.kind != NodeInfo::Kind::Constant && node.kind != NodeInfo::Kind::Broadcast;
  return declare(node.type, spell(node), varies);
}

std::string Generator::getNextName() const { return fmt::format("t{}", values_); }

std::string Generator::declare(NumberType type, const std::string &value, bool varies) {
  std::string name = getNextName();
  ++values_;
  (varies ? statements_ : invariants_) +=
      fmt::format(" \\\n  const {0} {1} = ({0})({2});", getValueType(type), name, value);
  return name;
}

std::string Generator::spell(const NodeInfo &node) {
  const std::string stored = getStoredType(node.type);
  switch (node.kind) {
  case NodeInfo::Kind::Element:
    widestBytes_ = std::max<unsigned>(widestBytes_, node.type.bytes);
    arrays_ += fmt::format(" X({}, {})", stored, ++lastSlot_);
    return fmt::format("READ({})", lastSlot_);
  case NodeInfo::Kind::Broadcast:
    return fmt::format("*SE_ADDRESS({}, {})", stored, ++lastSlot_);
  case NodeInfo::Kind::Constant:
    return fmt::format("{}(arguments.constants[{}])",
                       node.type.kind == NumberType::Float ? "SE_BITS_" + stored : "",
                       constants_++);
  case NodeInfo::Kind::Conversion:
    return spellConversion(*node.operands[0], node.type);
  case NodeInfo::Kind::Position:
    ++lastSlot_;
    return "i";
  case NodeInfo::Kind::Uniform:
  case NodeInfo::Kind::Normal:
    return spellDraw(node);
  case NodeInfo::Kind::GatherIndex:
  case NodeInfo::Kind::ScatterIndex:
    return spellCheck(node);
  case NodeInfo::Kind::Lookup:
    return spellLookup(node);
  case NodeInfo::Kind::Placement: {
    const std::string place = visit(*node.operands[0]);
    statements_ += fmt::format(" place = {};", place);
    placesConstant_ = constants_ - 1;
    return visit(*node.operands[1]);
  }
  default:
    return spellCall(node);
  }
}

std::string Generator::spellDraw(const NodeInfo &node) {
  widestBytes_ = std::max<unsigned>(widestBytes_, node.type.bytes);
  const DrawOperand draw{&node, lastSlot_++, constants_, getNextName()};
  constants_ += 2;
  const std::string type = getStoredType(node.type);
  const std::string function =
      fmt::format("draw{}_{}", node.kind == NodeInfo::Kind::Normal ? "Normal" : "Uniform", type);
  std::string one;
  drawRuns_ += fmt::format(" SE_DECLARE_RUN({}, {})", type, draw.constant);
  for (const DrawOperand &earlier : draws_) {
    if (earlier.isLike(draw)) {
      one +=
          fmt::format("SE_IS_SAME({}, {}) ? {} : ", draw.constant, earlier.constant, earlier.value);
      drawRuns_ += fmt::format(" SE_REUSE_RUN({}, {})", draw.constant, earlier.constant);
    }
  }
  drawRuns_ += fmt::format(" SE_DRAW_RUN({}, {}, {})", type, function, draw.constant);
  draws_.push_back(draw);
  return fmt::format("READ##_DRAWN({0}, {1}SE_DRAW_ONE({2}, {0}))", draw.constant, one, function);
}

std::string Generator::spellCheck(const NodeInfo &node) {
  checksIndices_ = true;
  const IndexUse use = node.kind == NodeInfo::Kind::GatherIndex   ? IndexUse::Gather
                       : program_.kind == ProgramKind::ScatterAdd ? IndexUse::ScatterAdd
                                                                  : IndexUse::Scatter;
  const NodeInfo &operand = *node.operands[0];
  const std::string index = visit(operand);
  return fmt::format("checkIndex(&bad, {}, {}, i, (u64){}, arguments.constants[{}])",
                     static_cast<int>(use), int{operand.type.kind == NumberType::Signed}, index,
                     constants_++);
}

std::string Generator::spellLookup(const NodeInfo &node) {
  const std::string place = visit(*node.operands[0]);
  if (name_.size() < longestName)
    name_ += "_gather";
  return fmt::format("{0} == SE_NOWHERE ? ({1})0 : SE_ADDRESS({1}, {2})[{0}]", place,
                     getStoredType(node.type), ++lastSlot_);
}

std::string Generator::spellConversion(const NodeInfo &operand, NumberType to) {
  const NumberType from = operand.type;
  std::string value = visit(operand);
  if (isShortFloat(from))
    value = fmt::format("SE_WIDEN_{}({})", getStoredType(from), value);
  if (!isShortFloat(to))
    return value;
  // An integer that a float cannot hold is far beyond a half's range.
  if (from.kind == NumberType::Float ? from.bytes == 8
                                     : from.bytes >= 4 && to.kind == NumberType::BFloat)
    value = fmt::format("toOddFloat_{}({})", getStoredType({from.kind, 8}), value);
  return fmt::format("SE_NARROW_{}({})", getStoredType(to),
                     declare(numberType<float>, value, true));
}

std::string Generator::spellCall(const NodeInfo &node) {
  if (name_.size() < longestName)
    name_ += fmt::format("_{}", node.name);
  std::string operands;
  NumberType type = node.type;
  for (const NodeInfo *operand : node.operands) {
    if (operand) {
      operands += fmt::format("{}{}", operands.empty() ? "" : ", ", visit(*operand));
      type = operand->type;
    }
  }
  const std::string_view name = node.name;
  const bool isFloat = type.kind == NumberType::Float;
  dividesOrTakesRoots_ |= isFloat && (name == "Divide" || name == "sqrt");
  if (node.kind == NodeInfo::Kind::Function)
    return fmt::format("{}({})", node.name, operands);
  const bool hasFloatForm = isFloat && (name == "Divide" || name == "Abs");
  return fmt::format("SE_{}{}({}, {}, {})", node.name, hasFloatForm ? "Float" : "",
                     getValueType(type), getWrappingType(type), operands);
}

Expected<Source> Generator::makeSource(const DeviceInfo &device, Dialect dialect, std::size_t slots,
                                       std::uint64_t threads) const {
  const ProgramKind kind = program_.kind;
  if (usesDouble_ && !device.has(Capability::DoublePrecision))
    return fail(ErrorCode::Unsupported,
                "{} on {}: it computes in double, which this device lacks; write 2.0f for 2.0, and "
                "cast<float> integers before a math function",
                getOperationName(kind), device.id);

  std::string text(getOrderingMacros(device));
  const auto define = [&](std::string_view name, const auto &value) {
    text += fmt::format("#define {} {}\n", name, value);
  };
  std::string memory;
  for (std::size_t slot = 0; slot < slots; ++slot)
    memory += fmt::format(", SE_DEVICE unsigned char *memory{}", slot);
  const NumberType type = program_.root->type;
  define("SE_USES_DOUBLE", int{usesDouble_});
  define("SE_USES_SHORT_FLOATS", int{usesShortFloats_});
  define("SE_SLOTS", slots);
  define("SE_THREADS", threads);
  define("SE_LANES", getLanes());
  define("SE_TILE", tileElements);
  define("SE_RESULT", getStoredType(type));
  define("SE_RESULT_BYTES", int{type.bytes});
  define("SE_RESULT_IS_FLOAT", int{type.kind == NumberType::Float});
  define("SE_WRAPPING", getWrappingType(type));
  const Combiner combiner = getTraits(kind).combiner;
  define("SE_COMBINER", combiner == Combiner::Min   ? "SE_Min"
                        : combiner == Combiner::Max ? "SE_Max"
                                                    : "SE_Add");
  define("SE_ADDS", int{combiner == Combiner::Add});
  define("SE_NEUTRAL", fmt::format("((SE_RESULT){})", getNeutral(combiner, type)));
  define("SE_INCLUSIVE", int{kind == ProgramKind::InclusiveScan});
  define("SE_TOTALS", fmt::format("SE_ADDRESS(SE_RESULT, {})", getSlotCount() - 1));
  define("SE_POSITIONS", fmt::format("SE_ADDRESS(u64, {})", getSlotCount() - 1));
  define("SE_FINDS_LEAST", int{combiner == Combiner::Min});
  define("SE_IS_SECOND_PASS", int{!program_.combine});
  define("SE_PLACES", fmt::format("arguments.constants[{}]", placesConstant_));
  define("SE_CHECKS_INDICES", int{checksIndices_});
  define("SE_BAD_INDEX", fmt::format("((SE_DEVICE BadIndex *)memory{})", lastSlot_ + 1));
  std::string drawMisalignment = "0";
  for (const DrawOperand &draw : draws_)
    drawMisalignment +=
        fmt::format(" | SE_SKIP({}) % {}", draw.constant, 16 / draw.node->type.bytes);
  define("SE_HAS_DRAWS", int{!draws_.empty()});
  define("SE_DRAWS", drawRuns_);
  define("SE_DRAW_MISALIGNMENT", drawMisalignment);
  define("SE_FOR_ARRAYS(X)", arrays_);
  define("SE_INVARIANTS", invariants_);
  define("SE_COMPUTE(result, READ)", fmt::format("{{{} result = {}; }}", statements_, result_));
  define("SE_SIGNATURE", fmt::format("{}(ArrayArguments arguments{})", name_, memory));

  text += getKernelText(kind, dialect, {usesShortFloats_, !draws_.empty()});
  return dialect == Dialect::CUDA ? Source::cuda(text, name_ + ".cu")
                                  : Source::openCL(text, name_ + ".cl");
}

} // namespace streamexecutor::detail
