// Names in expressions: variables, calls and CUDA's built-ins.
#include "opencl/translate/Parser.h"

#include "opencl/translate/Library.h"
#include "opencl/translate/Words.h"

#include <fmt/format.h>

namespace streamexecutor::opencl::translate {
namespace {

std::string_view getIndexFunction(const Token &name) {
  return name.is("threadIdx")  ? "get_local_id"
         : name.is("blockIdx") ? "get_group_id"
         : name.is("blockDim") ? "get_local_size"
         : name.is("gridDim")  ? "get_num_groups"
                               : "";
}

} // namespace

Value Parser::parseName() {
  const bool isQualified = skip("::");
  if (!peek().isIdentifier())
    failExpecting("an expression");
  Entity *const entity = find(peek().text);
  if (peek(1).is("::") || (isQualified && entity && entity->scope > 0))
    refuse(peek(), fmt::format("a qualified name ('{}')", peek().text));
  if (!entity)
    return parseBuiltin();
  if (entity->kind == Entity::Kind::Function)
    return parseCall(entity);
  if (entity->kind == Entity::Kind::Variable)
    return parseVariable(*entity);
  mentioned_.push_back(entity);
  if (entity->kind != Entity::Kind::Enumerator) {
    copyName();
    return {};
  }
  skip();
  emit(entity->spelling);
  return {};
}

Value Parser::parseVariable(Entity &variable) {
  const Token &before = tokenAt(tokens_, position_ - 2);
  const bool needsAddress = tokenAt(tokens_, position_ - 1).is("&") && !before.isIdentifier() &&
                            before.kind != TokenKind::Number;
  const Token &name = skip();
  const auto isVisible = [&](const Entity *entity) { return find(entity->name->text) == entity; };
  if (!variable.value.empty() && !needsAddress &&
      std::ranges::all_of(variable.valueNames, isVisible)) {
    emit(variable.value);
    mentioned_.insert(mentioned_.end(), variable.valueNames.begin(), variable.valueNames.end());
    return {variable.type};
  }
  if (variable.storage == Space::Shared) {
    if (!function_ || !function_->isKernel)
      refuse(name, fmt::format("the __shared__ variable '{}' outside a kernel", name.text),
             "pass a pointer to it");
    kernel_.usesDynamicShared |= variable.isDynamicShared;
    if (std::exchange(variable.hoistedInto, function_) != function_)
      kernel_.prologue.insert(kernel_.prologue.end(), variable.hoisted.begin(),
                              variable.hoisted.end());
  }
  emit(variable.spelling);
  noteRead(variable.varies);
  return {variable.type, variable.storage, variable.varies};
}

Value Parser::parseBuiltin() {
  const Token &name = peek();
  if (const std::string_view function = getIndexFunction(name); !function.empty()) {
    if (!peek(1).is(".") || !peek(2).isAnyOf({"x", "y", "z"}))
      refuse(name, fmt::format("'{}' as a whole", name.text), "use its x, y and z");
    const int axis = peek(2).text[0] - 'x';
    position_ += 3;
    emit(fmt::format("((uint){}({}))", function, axis));
    noteVariation(name.is("threadIdx") ? EarlyExits::always : EarlyExits::never);
    return makeNumber(Scalar::UInt);
  }
  if (copy("INFINITY") || copy("NAN"))
    return makeNumber(Scalar::Float);
  if (skip("__se_assert")) {
    if (peek(1).is("NDEBUG"))
      refuse(name, "an assertion ('assert')", "define NDEBUG to leave it out");
    position_ = std::min(findClosing(tokens_, position_) + 1, tokens_.size() - 1);
    emit("((void)0)");
    return {};
  }
  if (skip("offsetof") || skip("__builtin_offsetof")) {
    emit("__builtin_offsetof");
    expect("(");
    parseTypeName();
    expect(",");
    copyName();
    parsePostfix({});
    expect(")");
    return {};
  }
  if (findInLibrary(name.text) == LibraryEntry::None && !name.isAnyOf({"printf", "SE_CALL"})) {
    refuseIfUnsupported(name);
    reject(name, fmt::format("'{}' is not declared, or is not available on OpenCL", name.text));
  }
  return parseCall(nullptr);
}

Value Parser::parseCall(Entity *callee) {
  const Token &name = copyName();
  if (!peek().is("("))
    refuse(name, fmt::format("a pointer to the function '{}'", name.text),
           "use SE_FUNCTION_TYPE and SE_CALL");
  if (callee && callee->isKernel)
    reject(name, fmt::format("'{}' is a kernel, so it cannot be called", name.text));
  libraryNames_.insert(name.text);
  noteVariation(callee                            ? callee->varies
                : name.text.starts_with("atomic") ? EarlyExits::always
                                                  : EarlyExits::never);
  if (function_) {
    const Fact hasBarrier = callee                     ? callee->hasBarrier
                            : name.is("__syncthreads") ? EarlyExits::always
                                                       : EarlyExits::never;
    exits_.imply(hasBarrier, function_->hasBarrier);
    exits_.addCall(name, position_, hasBarrier);
  }

  copy();
  std::vector<Value> arguments;
  std::vector<const Token *> starts;
  for (std::size_t index = 0; !copy(")"); ++index) {
    if (index > 0)
      expect(",");
    if (index == 0 && name.is("SE_CALL")) {
      copyName();
      continue;
    }
    starts.push_back(&peek());
    const std::size_t start = output_.size();
    const Fact varies = callee ? callee->argumentsVary.emplace(index, exits_.add()).first->second
                               : EarlyExits::never;
    const Value &argument =
        arguments.emplace_back(track(varies, [&] { return parseAssignment(); }));
    if (argument.type.shape.starts_with('['))
      exits_.imply(EarlyExits::always, argument.varies);
    if (callee && callee->isOverloaded)
      keepNarrow(start, argument);
  }
  if (callee)
    passArguments(name, *callee, arguments, starts);
  // Which overload was called is not known, nor then what its result is called.
  Type result = callee ? callee->type : Type{};
  if (callee && callee->isOverloaded) {
    result.name = {};
    result.scalar = result.lane = Scalar::Unknown;
  }
  return {std::move(result), Space::Private};
}

void Parser::noteVariation(Fact varies) {
  noteRead(varies);
  if (function_)
    exits_.imply(varies, function_->varies);
}

} // namespace streamexecutor::opencl::translate
