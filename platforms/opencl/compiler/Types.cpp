#include "opencl/compiler/Types.h"

#include <streamexecutor/kit/detail/Text.h>

#include <fmt/format.h>

namespace streamexecutor::opencl {
namespace {

using plugin::Parameter;

struct Scalar {
  std::string_view name;
  std::uint16_t typeClass;
  std::uint64_t bytes;
};

constexpr Scalar scalars[] = {
    {"void", SE_TYPE_VOID, 0},     {"bool", SE_TYPE_INTEGER, 1},     {"char", SE_TYPE_INTEGER, 1},
    {"uchar", SE_TYPE_INTEGER, 1}, {"short", SE_TYPE_INTEGER, 2},    {"ushort", SE_TYPE_INTEGER, 2},
    {"int", SE_TYPE_INTEGER, 4},   {"uint", SE_TYPE_INTEGER, 4},     {"long", SE_TYPE_INTEGER, 8},
    {"ulong", SE_TYPE_INTEGER, 8}, {"unsigned", SE_TYPE_INTEGER, 4}, {"half", SE_TYPE_FLOAT, 2},
    {"float", SE_TYPE_FLOAT, 4},   {"double", SE_TYPE_FLOAT, 8}};

/// A vector's suffix, and how many elements it has room for.
constexpr std::pair<std::string_view, unsigned> vectors[] = {
    {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};

std::optional<Parameter> findBuiltin(const std::string &name) {
  std::vector<std::string> words = kit::split(name);
  for (const std::string_view redundant : {"signed", "unsigned", "int"})
    if (words.size() > 1)
      std::erase(words, redundant);
  if (words.size() != 1)
    return std::nullopt;
  for (const Scalar &scalar : scalars) {
    if (!words[0].starts_with(scalar.name))
      continue;
    const std::string_view suffix = std::string_view(words[0]).substr(scalar.name.size());
    if (suffix.empty())
      return Parameter{SE_ARGUMENT_VALUE, scalar.typeClass, scalar.bytes, name};
    for (const auto &[lanes, room] : vectors)
      if (suffix == lanes)
        return Parameter{SE_ARGUMENT_VALUE, SE_TYPE_STRUCT, scalar.bytes * room, name};
  }
  return std::nullopt;
}

/// From __builtin_classify_type, whose numbers are GCC's.
std::uint16_t toTypeClass(std::int64_t classification, std::int64_t bytes) {
  constexpr int integer = 1, boolean = 4, pointerOrArray = 5, real = 8;
  if (classification == 0)
    return SE_TYPE_VOID;
  if (classification >= integer && classification <= boolean)
    return SE_TYPE_INTEGER;
  if (classification == pointerOrArray && bytes == sizeof(void *))
    return SE_TYPE_UNKNOWN;
  return classification == real ? SE_TYPE_FLOAT : SE_TYPE_STRUCT;
}

} // namespace

Types::Types(std::span<const Declaration> functionTypes) {
  for (const Declaration &type : functionTypes) {
    // In C's spelling, which lets the core check a function against the parameter.
    std::string spelling = type.signature[0].spelling + " (*)(";
    for (std::size_t i = 1; i < type.signature.size(); ++i)
      spelling += (i > 1 ? ", " : "") + type.signature[i].spelling;
    known_[type.name] = {SE_ARGUMENT_VALUE, SE_TYPE_FUNCTION, sizeof(cl_ulong), spelling + ")"};
  }
}

void Types::need(const std::string &name) {
  if (!findBuiltin(name) && known_.emplace(name, describe(name)).second)
    needed_.push_back(name);
}

void Types::need(const Declaration &function) {
  for (const DeclaredType &type : function.signature)
    need(type.base);
}

std::string Types::ask(std::span<const std::string> names) {
  std::vector<ProbeQuestion> questions;
  for (const std::string &name : names) {
    // OpenCL C gives void no size, so a char stands in for it.
    const std::string isVoid = fmt::format("__builtin_types_compatible_p({}, void)", name);
    const std::string value =
        fmt::format("*__builtin_choose_expr({}, (char *)0, ({} *)0)", isVoid, name);
    questions.push_back({fmt::format("!{} * sizeof({})", isVoid, value),
                         fmt::format("!{} * __builtin_classify_type({})", isVoid, value)});
  }
  return writeProbes(questions);
}

Error Types::learn(std::span<const std::string> names, const Program &program) {
  const auto answers = readProbes(program, names.size());
  for (std::size_t i = 0; answers && i < names.size(); ++i) {
    const auto [bytes, classification] = (*answers)[i];
    known_[names[i]] = {SE_ARGUMENT_VALUE, toTypeClass(classification, bytes),
                        static_cast<std::uint64_t>(bytes), names[i]};
  }
  return answers.takeError();
}

Parameter Types::describe(const std::string &name) const {
  if (const auto found = known_.find(name); found != known_.end())
    return found->second;
  return findBuiltin(name).value_or(Parameter{SE_ARGUMENT_VALUE, SE_TYPE_UNKNOWN, 0, name});
}

Parameter Types::describe(const DeclaredType &type) const {
  Parameter parameter = describe(type.base);
  if (type.pointerDepth > 1)
    parameter = {SE_ARGUMENT_MEMORY, SE_TYPE_POINTER, sizeof(void *), type.base + " *"};
  if (type.pointerDepth > 0) {
    parameter.kind = SE_ARGUMENT_MEMORY;
    parameter.access = type.pointsToConst ? SE_ACCESS_READ_ONLY : SE_ACCESS_WRITABLE;
  }
  return parameter;
}

DeclaredType toDeclaredType(const ArgumentInfo &argument) {
  DeclaredType type;
  type.spelling = argument.typeName;
  type.pointerDepth = static_cast<int>(std::ranges::count(argument.typeName, '*'));
  for (const std::string &word : kit::split(argument.typeName, " *"))
    if (word != "const" && word != "volatile" && word != "__global" && word != "__local" &&
        word != "__constant" && word != "__private")
      type.base += (type.base.empty() ? "" : " ") + word;
  if (type.base.find('[') != std::string::npos)
    type.base = fmt::format("__typeof__({})", type.base);
  if (argument.space == CL_KERNEL_ARG_ADDRESS_LOCAL)
    type.space = "local";
  type.pointsToConst = (argument.qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0 ||
                       argument.space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
  // Behind a typedef, an image or a pipe still shows as global memory that is no pointer.
  type.isOpaque = type.pointerDepth == 0 &&
                  (argument.space == CL_KERNEL_ARG_ADDRESS_GLOBAL || isOpaqueTypeName(type.base));
  return type;
}

} // namespace streamexecutor::opencl
