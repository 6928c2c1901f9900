#include "opencl/compiler/Functions.h"

#include <streamexecutor/kit/detail/Tokenizer.h>

#include <fmt/format.h>

namespace streamexecutor::opencl {
namespace {

constexpr std::string_view erasedParameters =
    "__private void *se_result, __private void *__private *se_arguments";

/// `pattern` for each parameter, with {0} as its type and {1} as its index, and commas between.
std::string listParameters(const Declaration &function, std::string_view pattern) {
  std::string text;
  for (std::size_t i = 1; i < function.signature.size(); ++i)
    text += (i > 1 ? ", " : "") +
            fmt::format(fmt::runtime(pattern), function.signature[i].spelling, i - 1);
  return text;
}

bool returnsValue(const Declaration &function) { return function.signature[0].spelling != "void"; }

std::string declareDispatcher(std::string_view name) {
  return fmt::format("void {}(ulong se_value, {})", name, erasedParameters);
}

ShapeMatch compareTypes(const plugin::Parameter &a, const plugin::Parameter &b) {
  const auto isUnlearnt = [](const plugin::Parameter &type) {
    return type.typeClass == SE_TYPE_UNKNOWN && type.typeBytes == 0;
  };
  if (isUnlearnt(a) || isUnlearnt(b))
    return a.typeName == b.typeName ? ShapeMatch::Same : ShapeMatch::Undecided;
  if (a.typeBytes != b.typeBytes)
    return ShapeMatch::Different;
  if (a.typeClass != b.typeClass)
    return a.typeClass == SE_TYPE_UNKNOWN || b.typeClass == SE_TYPE_UNKNOWN ? ShapeMatch::Same
                                                                            : ShapeMatch::Different;
  return a.typeClass == SE_TYPE_POINTER && a.typeName != b.typeName ? ShapeMatch::OtherSpace
                                                                    : ShapeMatch::Same;
}

/// One use of either macro, while its arguments are being read.
struct Invocation {
  bool isType;
  int depth;
  int commas = 0;
  std::size_t lastComma = 0; ///< Where the one before the parameters was written.
};

} // namespace

std::string regroupFunctionMacros(std::string_view text) {
  std::string result;
  std::vector<Invocation> open;
  kit::Token previous;
  int depth = 0;
  kit::Tokenizer tokenizer(text);
  for (auto token = tokenizer.next(); token.kind != kit::TokenKind::End; token = tokenizer.next()) {
    std::string_view replacement = token.text;
    Invocation *const current =
        !open.empty() && open.back().depth == depth ? &open.back() : nullptr;
    if (token.is("(")) {
      ++depth;
      if (previous.isAnyOf({"SE_FUNCTION_TYPE", "SE_CALL"}))
        open.push_back({previous.is("SE_FUNCTION_TYPE"), depth});
    } else if (token.is(")")) {
      --depth;
      if (current && current->isType)
        replacement = current->commas < 2 ? ")(ulong);" : ");";
      // A list of `void` alone is an empty one.
      if (current && current->isType && current->commas == 2 && previous.is("void")) {
        result.erase(result.rfind("void"), previous.text.size());
        result.erase(current->lastComma, 1);
      }
      if (current)
        open.pop_back();
    } else if (token.is(",") && current && ++current->commas == (current->isType ? 2 : 1)) {
      replacement = current->isType ? ")(ulong," : ")(";
      current->lastComma = result.size() + replacement.size() - 1;
    }
    result += replacement;
    if (!token.isBlank())
      previous = token;
  }
  return result;
}

std::string getDispatcherName(std::string_view functionType) {
  return fmt::format("se_dispatch_{}", functionType);
}

std::string writeCaller(const Declaration &type) {
  const std::string dispatcher = getDispatcherName(type.name);
  const std::string &result = type.signature[0].spelling;
  const std::string_view comma = type.signature.size() > 1 ? ", " : "";
  return fmt::format("{};\n"
                     "{} SE_CALL({})(ulong se_value{}{}) {{\n"
                     "  struct {{ {} se_value; }} se_result;\n"
                     // Mesa's rusticl aborts on a binary in which `= {}` zeroes a struct.
                     "  for (size_t se_i = 0; se_i < sizeof se_result; ++se_i)\n"
                     "    ((__private char *)&se_result)[se_i] = 0;\n"
                     "  __private void *se_arguments[] = {{{}{}0}};\n"
                     "  {}(se_value, &se_result, se_arguments);\n"
                     "  return{};\n"
                     "}}\n",
                     declareDispatcher(dispatcher), result, type.name, comma,
                     listParameters(type, "{0} se_{1}"), returnsValue(type) ? result : "char",
                     listParameters(type, "(__private void *)&se_{1}"), comma, dispatcher,
                     returnsValue(type) ? " se_result.se_value" : "");
}

std::string writeThunk(std::string_view name, const Declaration &function) {
  const std::string store =
      fmt::format("*({} __private *)se_result = ", function.signature[0].spelling);
  return fmt::format("void {}({}) {{ {}{}({}); }}\n", name, erasedParameters,
                     returnsValue(function) ? store : "", function.name,
                     listParameters(function, "*({0} __private *)se_arguments[{1}]"));
}

std::string writeStub(const Declaration &function) {
  return fmt::format("{}{} {}({}) {{}}\n", function.isKernel ? "__kernel " : "",
                     function.signature[0].spelling, function.name,
                     listParameters(function, "{0} se_{1}"));
}

Shape getShape(const Declaration &function, const Types &types) {
  Shape shape;
  for (const DeclaredType &type : function.signature) {
    if (type.pointerDepth > 0)
      shape.push_back({SE_ARGUMENT_VALUE, SE_TYPE_POINTER, sizeof(void *), type.space});
    else
      shape.push_back(types.describe(type.base));
  }
  return shape;
}

ShapeMatch compareShapes(const Shape &a, const Shape &b) {
  if (a.size() != b.size())
    return ShapeMatch::Different;
  ShapeMatch worst = ShapeMatch::Same;
  for (std::size_t i = 0; i < a.size(); ++i)
    worst = std::max(worst, compareTypes(a[i], b[i]));
  return worst;
}

std::string writeDispatcher(std::string_view name, std::span<const DispatchTarget> targets) {
  std::string prototypes;
  std::string cases;
  for (const DispatchTarget &target : targets) {
    prototypes += fmt::format("void {}({});\n", target.thunk, erasedParameters);
    cases +=
        fmt::format("  case {}: {}(se_result, se_arguments); break;\n", target.value, target.thunk);
  }
  return fmt::format("{}{} {{\n  switch (se_value) {{\n{}  default: break;\n  }}\n}}\n", prototypes,
                     declareDispatcher(name), cases);
}

} // namespace streamexecutor::opencl
