// Kernels and device functions.
#include "opencl/translate/Parser.h"

#include "opencl/translate/Library.h"
#include "opencl/translate/Names.h"
#include "opencl/translate/Translate.h"

#include <fmt/format.h>

namespace streamexecutor::opencl::translate {

void Parser::parseFunction(const Specifiers &specifiers, Declarator &declarator) {
  Entity &function = declareFunction(specifiers, declarator);
  const bool isPublic =
      exported_.contains(function.name->text) || (isObject_ && !function.isInternal);
  function_ = &function;
  kernel_ = {};
  jumped_ = exits_.add();
  exits_.startFunction();
  scopes_.emplace_back();

  const std::size_t head = output_.size();
  const char *const linkage = function.isKernel ? "__kernel" : function.isInternal ? "static" : "";
  output_.add({linkage, specifiers.pieces.front().origin});
  emit(specifiers.isInline && function.isInternal ? "inline" : "");
  writeDeclarator(specifiers, declarator, Space::Private);
  if (isPublic && !specifiers.isAnnotated)
    unify(*declarator.name, declarator.qualifier, Space::Private);
  const std::size_t firstParameter = output_.size() + 1;
  parseParameters(function, isPublic && !function.isKernel);
  const std::size_t parametersEnd = output_.size() - 1;

  if (!function.isKernel) {
    if (!copy(";"))
      parseBlock();
    function.heads.push_back(head + kernel_.before.size());
  } else if (skip(";")) {
    output_.take(head);
  } else {
    const std::size_t body = output_.size() + 1;
    parseBlock();
    output_.insert(body, kernel_.prologue);
    if (kernel_.usesDynamicShared)
      output_[parametersEnd].text =
          fmt::format("{}__local uint4 *{})", parametersEnd == firstParameter ? "" : ", ",
                      dynamicSharedParameter);
  }
  output_.insert(head, kernel_.before);
  scopes_.pop_back();
  function_ = nullptr;
  overload_ = nullptr;
}

Entity &Parser::declareFunction(const Specifiers &specifiers, const Declarator &declarator) {
  const Token &name = *declarator.name;
  Entity *function = find(name.text);
  if (!function || function->kind != Entity::Kind::Function) {
    function = &declare(name, Entity::Kind::Function);
    function->type = declarator.type;
    function->varies = exits_.add();
    function->hasBarrier = exits_.add();
    function->isKernel = specifiers.isKernel;
    function->isOverloaded = findInLibrary(name.text) == LibraryEntry::Function;
    // C's inline alone would leave the function without a definition.
    function->isInternal = !specifiers.isKernel && (specifiers.isStatic || specifiers.isInline);
  }
  if (function->isKernel != specifiers.isKernel)
    refuse(name, fmt::format("a kernel and a function that are both called '{}'", name.text));
  unify(name, function->type.pointee, declarator.type.pointee);
  if (function->type.record != declarator.type.record)
    function->type.record = nullptr;
  result_ = declarator.type;
  return *function;
}

void Parser::parseParameters(Entity &function, bool isPublic) {
  expect("(");
  position_ += peek().is("void") && peek(1).is(")");
  std::string signature = "(";
  Overload overload;
  for (std::size_t index = 0; !copy(")"); ++index) {
    if (index > 0)
      expect(",");
    if (peek().is("..."))
      refuse(peek(), "a variadic function");
    const Specifiers specifiers = parseSpecifiers();
    Declarator declarator = parseDeclarator(specifiers, true);
    if (peek().isAnyOf({"=", "("}))
      refuse(peek(), peek().is("=") ? "a default argument" : "a function as a parameter");
    signature += joinPieces(specifiers.pieces) + declarator.type.shape + ',';
    overload.parameters.push_back(declarator.type);
    overload.signature += specifiers.isConst && !declarator.type.shape.empty() ? 'c' : '-';

    if (const Space pointee = declarator.type.pointee; pointee != Space::None)
      unify(peek(), function.pointees.emplace(index, pointee).first->second, pointee);
    if (isPublic && !specifiers.isAnnotated)
      unify(peek(), declarator.qualifier, Space::Private);
    if (declarator.name) {
      Entity &parameter = declare(*declarator.name, Entity::Kind::Variable);
      parameter.type = declarator.type;
      parameter.varies = exits_.add();
      exits_.imply(function.argumentsVary.emplace(index, exits_.add()).first->second,
                   parameter.varies);
    } else {
      declarator.pieces[declarator.nameIndex].text = fmt::format("{}unnamed_{}", namePrefix, index);
    }
    if (function.isKernel)
      writeKernelParameter(specifiers, declarator);
    else
      writeDeclarator(specifiers, declarator, Space::Private);
  }
  function.isOverloaded |= !function.signature.empty() && function.signature != signature;
  function.signature = std::move(signature);
  overload_ = &declareOverload(function, std::move(overload));
}

void Parser::writeKernelParameter(const Specifiers &specifiers, const Declarator &declarator) {
  const Type &type = declarator.type;
  const Token &at = *declarator.pieces[declarator.nameIndex].origin;
  if (type.countPointers() > 1)
    refuse(at, "a pointer to a pointer as a kernel's parameter", "put the pointer in a struct");
  unify(at, type.pointee, Space::Global);
  if (!type.shape.empty() || !(type.isBool() || (type.record && !type.record->isLegalParameter)))
    return writeDeclarator(specifiers, declarator, Space::Private);

  // OpenCL refuses the type, so the same bytes arrive as another and are converted.
  const std::string &name = declarator.pieces[declarator.nameIndex].text;
  const std::string spelling = joinPieces(specifiers.pieces);
  const std::string_view typeName = type.isBool() ? "bool" : specifiers.typeName;
  const std::string standIn = fmt::format("{}{}", standInPrefix, typeName);
  const std::string argument = fmt::format("{}argument_{}", namePrefix, ++serial_);
  const Token *const head = output_[output_.size() - 1].origin;
  emit(fmt::format("{} {}", standIn, argument));
  if (standIns_.insert(typeName).second)
    kernel_.before.push_back(
        {type.isBool() ? fmt::format("typedef uchar {};", standIn)
                       : fmt::format("typedef struct __attribute__((aligned(__alignof__({0})))) "
                                     "{{ uchar bytes[sizeof({0})]; }} {1};",
                                     spelling, standIn),
         head});
  kernel_.prologue.push_back(
      {type.isBool() ? fmt::format("{} {} = {};", spelling, name, argument)
                     : fmt::format("union {{ {0} bytes; {1} value; }} {2}_union = {{{2}}}; "
                                   "{1} {3} = {2}_union.value;",
                                   standIn, spelling, argument, name),
       &at});
}

void Parser::finishFunctions() {
  refuseRecursion();
  for (const Entity &entity : entities_) {
    for (const std::size_t head : entity.heads)
      output_[head].text += entity.isOverloaded ? " __attribute__((overloadable))" : "";
  }
}

} // namespace streamexecutor::opencl::translate
