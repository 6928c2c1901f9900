// Turns the texts of an ElementwiseKernel or a ReductionKernel into CUDA source.
#include "array/Generator.h"
#include "array/ProgramKernel.h"
#include "support/Errors.h"
#include "support/Text.h"

#include <streamexecutor/array/detail/Snippet.h>

namespace streamexecutor::detail {
namespace {

constexpr std::string_view elementwiseKernel =
#include "SnippetElementwise.cu.inc"
    ;
constexpr std::string_view reductionKernels =
#include "SnippetReduction.cu.inc"
    ;

/// What a parameter's declaration has outside brackets and comments.
struct Declaration {
  std::string_view name; ///< The last word.
  bool hasVoid = false;
  int stars = 0;
};

std::vector<Declaration> splitDeclarations(std::string_view list) {
  std::vector<Declaration> declared(1);
  int depth = 0;
  while (!list.empty()) {
    std::size_t length = 1;
    if (list.starts_with("//") || list.starts_with("/*")) {
      const std::string_view close = list[1] == '/' ? "\n" : "*/";
      length = std::min(list.find(close, 2), list.size()) + close.size();
    } else if (isWordCharacter(list[0])) {
      length = std::ranges::find_if_not(list, isWordCharacter) - list.begin();
      if (depth == 0) {
        declared.back().name = list.substr(0, length);
        declared.back().hasVoid |= declared.back().name == "void";
      }
    } else if (list[0] == '*' && depth == 0) {
      ++declared.back().stars;
    } else if (list[0] == ',' && depth == 0) {
      declared.emplace_back();
    } else {
      depth += (std::string_view("<([").find(list[0]) != list.npos) -
               (std::string_view(">)]").find(list[0]) != list.npos);
    }
    list.remove_prefix(std::min(length, list.size()));
  }
  if (declared.size() == 1 && declared[0].name.empty())
    declared.clear();
  return declared;
}

std::string getCudaType(NumberType type) {
  if (type.kind == NumberType::Float)
    return type.bytes == 4 ? "float" : "double";
  constexpr std::string_view integers[] = {"char", "short", "int", "long long"};
  return fmt::format("{} {}", type.kind == NumberType::Signed ? "signed" : "unsigned",
                     integers[std::countr_zero(type.bytes)]);
}

/// A struct goes by its C++ name, without the namespaces, classes or function around it.
std::string getResultType(const TypeInfo &type) {
  const bool isSigned =
      type.form == TypeForm::Signed || (type.form == TypeForm::Char && std::is_signed_v<char>);
  if (type.typeClass != TypeClass::Struct)
    return getCudaType({type.typeClass == TypeClass::Float ? NumberType::Float
                        : isSigned                         ? NumberType::Signed
                                                           : NumberType::Unsigned,
                        static_cast<std::uint8_t>(type.bytes)});
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < type.name.size(); ++i) {
    depth += (type.name[i] == '<') - (type.name[i] == '>');
    if (depth == 0 && type.name[i] == ':')
      start = i + 1;
  }
  return std::string(type.name.substr(start));
}

/// Brackets keep a comma inside an expression, but would spoil a list in braces.
std::string asInitializer(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != text.npos && text[first] == '{' ? fmt::format("{}\n", text)
                                                  : fmt::format("({}\n)", text);
}

/// Each thread has a result in shared memory, of which every device has this much.
std::uint64_t getReductionThreads(const Device &device, std::size_t resultBytes) noexcept {
  constexpr std::size_t sharedBytes = 16 << 10;
  std::uint64_t threads = getBlockThreads(device.getInfo());
  while (threads > 1 && threads * resultBytes > sharedBytes)
    threads /= 2;
  return threads;
}

/// The headers that declare the device's types for these parameters.
std::string getIncludes(std::span<const ParameterInfo> parameters) {
  std::string text;
  for (const ParameterInfo &parameter : parameters) {
    if (parameter.type->form == TypeForm::Half)
      text += "#include <cuda_fp16.h>\n";
    if (parameter.type->form == TypeForm::BFloat)
      text += "#include <cuda_bf16.h>\n";
  }
  return text;
}

using Replacements = std::vector<std::pair<std::string_view, std::string>>;

/// Replaces each `@NAME@`. A user's text may hold directives and comments, so it cannot be a macro.
std::string fillIn(std::string_view pattern, const Replacements &replacements) {
  std::string text;
  for (std::size_t open; (open = pattern.find('@')) != pattern.npos;) {
    const std::size_t close = pattern.find('@', open + 1);
    const std::string_view name = pattern.substr(open + 1, close - open - 1);
    text += pattern.substr(0, open);
    text += std::ranges::find(replacements, name, &Replacements::value_type::first)->second;
    pattern.remove_prefix(close + 1);
  }
  return text += pattern;
}

Expected<Module> compile(std::string_view operation, const Device &device, std::string_view pattern,
                         const SnippetText &text, std::span<const ParameterInfo> parameters,
                         Replacements replacements) {
  const std::vector<Declaration> declared = splitDeclarations(text.parameters);
  if (declared.size() != parameters.size())
    return fail(ErrorCode::SignatureMismatch, "{}: the type has {} parameters, and \"{}\" has {}",
                operation, parameters.size(), text.parameters, declared.size());
  std::string offsets;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const std::string_view name = declared[i].name;
    if (name == "i" || name.starts_with("se_"))
      return invalid(
          "{}: parameter {} is named '{}'; 'i' and names that start with 'se_' are taken",
          operation, i + 1, name);
    if (parameters[i].kind != KernelArgumentType::GLOBAL_DEVICE_MEMORY)
      continue;
    // A slice's offset counts elements, and would be added to a `void *` as bytes. Where a typedef
    // hides the void, the sizeof makes the compiler refuse it.
    if (declared[i].hasVoid && declared[i].stars == 1)
      return invalid(
          "{}: parameter {} ('{}') is a void *; a snippet's memory must be declared with "
          "the type of its elements",
          operation, i + 1, name);
    offsets += fmt::format("(void)sizeof(*{0}); {0} += se_layout.offsets[{1}]; ", name, i);
  }
  const bool declaresN = std::ranges::count(declared, "n", &Declaration::name) != 0;
  replacements.insert(
      replacements.end(),
      {{"PREAMBLE",
        fmt::format("{}{}struct SnippetLayout {{ unsigned long long offsets[{}]; }};\n{}\n",
                    getIncludes(parameters), getOrderingMacros(device.getInfo()), declared.size(),
                    text.preamble)},
       {"PARAMETERS", fmt::format("{}\n", text.parameters)},
       {"SETUP", offsets + (declaresN ? "" : "const unsigned long long n = se_count;")}});
  Expected<Module> module =
      device.compile(Source::cuda(fillIn(pattern, replacements), "snippet.cu"));
  return module ? module : addContext(operation, module.takeError());
}

Expected<Module> compileReductionTo(const Device &device, const SnippetText &text,
                                    std::span<const ParameterInfo> parameters,
                                    const std::string &result, std::size_t resultBytes) {
  return compile("ReductionKernel::create", device, reductionKernels, text, parameters,
                 {{"RESULT", result},
                  {"BODY", asInitializer(text.body)},
                  {"COMBINE", asInitializer(text.combine)},
                  {"THREADS", std::to_string(getReductionThreads(device, resultBytes))}});
}

} // namespace

Expected<Module> compileElementwise(const Device &device, const SnippetText &text,
                                    std::span<const ParameterInfo> parameters) noexcept {
  return guard([&] {
    return compile("ElementwiseKernel::create", device, elementwiseKernel, text, parameters,
                   {{"BODY", fmt::format("{}\n", text.body)}});
  });
}

Expected<Module> compileReduction(const Device &device, const SnippetText &text,
                                  std::span<const ParameterInfo> parameters,
                                  NumberType result) noexcept {
  return guard([&] {
    return compileReductionTo(device, text, parameters, getCudaType(result), result.bytes);
  });
}

Expected<Module> compileReduction(const Device &device, const SnippetText &text,
                                  std::span<const ParameterInfo> parameters,
                                  const TypeInfo &result) noexcept {
  return guard([&] {
    return compileReductionTo(device, text, parameters, getResultType(result), result.bytes);
  });
}

Expected<std::uint64_t> getCommonCount(const Stream &stream,
                                       std::span<const SnippetRange> ranges) noexcept {
  const SnippetRange *first = nullptr;
  for (const SnippetRange &range : ranges) {
    if (!range.allocation)
      continue;
    if (!first)
      first = &range;
    if (range.count != first->count)
      return invalid(
          "a snippet's launch on {}: argument {} has {} elements, and argument {} has {}",
          stream.getDevice().getInfo().id, first - ranges.data() + 1, first->count,
          &range - ranges.data() + 1, range.count);
  }
  return first ? first->count : 0;
}

bool isPartlyOverwritten(const SnippetRange &read, std::span<const SnippetRange> ranges) noexcept {
  return std::ranges::any_of(ranges, [&](const SnippetRange &other) {
    return other.isWritten && other.allocation == read.allocation &&
           (other.offset != read.offset || other.count != read.count) &&
           other.offset < read.offset + read.count && read.offset < other.offset + other.count;
  });
}

ReductionShape getReductionShape(const Device &device, std::uint64_t count,
                                 std::size_t resultBytes) noexcept {
  const std::uint64_t span = getReductionSpan(count);
  return {getReductionThreads(device, resultBytes), span,
          std::max<std::uint64_t>(divideUp(count, span), 1)};
}

ReductionShape getReductionShape(const Device &device, std::uint64_t count) noexcept {
  return getReductionShape(device, count, sizeof(double));
}

} // namespace streamexecutor::detail
