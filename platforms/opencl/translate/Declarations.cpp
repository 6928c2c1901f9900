// Variables, fields and typedefs.
#include "opencl/translate/Parser.h"

#include "opencl/translate/Library.h"
#include "opencl/translate/Names.h"
#include "opencl/translate/Translate.h"

#include <fmt/format.h>

namespace streamexecutor::opencl::translate {

bool Parser::parseSpecialDeclaration() {
  if (peek().kind == TokenKind::Directive || peek().is(";")) {
    copy();
  } else if (peek().is("using")) {
    parseAlias();
  } else if (peek().is("SE_FUNCTION_TYPE")) {
    parseFunctionType();
  } else if (skip("static_assert")) {
    emit("_Static_assert");
    expect("(");
    parseAssignment();
    if (copy(","))
      parseAssignment();
    else
      emit(", \"\"");
    expect(")");
    expect(";");
  } else {
    return false;
  }
  return true;
}

void Parser::parseDeclaration(Context context, Record *record) {
  if (parseSpecialDeclaration())
    return;
  const std::size_t mentionedBefore = context == Context::File ? 0 : mentioned_.size();
  mentioned_.resize(mentionedBefore);
  const Specifiers specifiers = parseSpecifiers();
  if (peek().is(";")) {
    if (record && specifiers.typeName.empty() && specifiers.type.record) {
      record->fields.merge(specifiers.type.record->fields);
      record->isLegalParameter &= specifiers.type.record->isLegalParameter;
    }
    output_.add(specifiers.pieces);
    return copy();
  }

  // Each declarator gets a declaration of its own where C allows that, since the address space is
  // written among the specifiers.
  const bool splits = !specifiers.hasBody && context != Context::Loop;
  Space firstQualifier = Space::None;
  for (bool isFirst = true;; isFirst = false) {
    Declarator declarator = parseDeclarator(specifiers);
    if (record && peek().isAnyOf({"(", ":"}))
      refuse(peek(), peek().is(":") ? "a bit-field" : "a member function");
    if (!declarator.name)
      failExpecting("a name");
    if (peek().is("(") && specifiers.isTypedef)
      refuse(peek(), "a function type", "use SE_FUNCTION_TYPE and SE_CALL");
    if (peek().is("(") && context == Context::File)
      return parseFunction(specifiers, declarator);
    if (peek().isAnyOf({"(", ":"}))
      refuse(peek(), peek().is(":") ? "a range-based for" : "an initializer in parentheses");

    const bool repeats = isFirst || splits;
    if (isFirst)
      firstQualifier = declarator.qualifier;
    if (!repeats)
      unify(peek(), declarator.qualifier,
            firstQualifier == Space::None ? Space::Private : firstQualifier);
    if (record) {
      declareField(specifiers, declarator, *record);
      writeDeclarator(specifiers, declarator, Space::Private, repeats);
    } else if (specifiers.isTypedef) {
      emit(repeats ? "typedef" : "");
      writeDeclarator(specifiers, declarator, Space::Private, repeats);
      declare(*declarator.name, Entity::Kind::Type).type = declarator.type;
    } else if (specifiers.storage == Space::Shared) {
      if (!repeats ||
          (mentionsLocalName(mentionedBefore) && scopes_.size() > 2 && !specifiers.isExtern))
        refuse(*declarator.name, "this __shared__ variable of a local type",
               "declare the type outside the kernel");
      declareShared(specifiers, declarator);
    } else if (specifiers.isStatic && needsStaticStorage(declarator)) {
      declareStatic(specifiers, declarator, mentionedBefore);
    } else {
      declareVariable(specifiers, declarator, repeats);
    }
    if (!skip(","))
      return expect(";");
    emit(splits ? ";" : ",");
  }
}

void Parser::parseAlias() {
  skip();
  const Token &name = skip();
  if (!name.isIdentifier() || !skip("="))
    refuse(name, "a using-declaration");
  const Specifiers specifiers = parseSpecifiers();
  Declarator declarator = parseDeclarator(specifiers);
  Entity &alias = declare(name, Entity::Kind::Type);
  alias.type = declarator.type;
  declarator.pieces[declarator.nameIndex].text = alias.spelling;
  emit("typedef");
  writeDeclarator(specifiers, declarator, Space::Private);
  expect(";");
}

void Parser::parseFunctionType() {
  copy();
  expect("(");
  declare(copyName(), Entity::Kind::Type);
  while (copy(",")) {
    if (!peek().is(")"))
      parseTypeName();
  }
  expect(")");
}

void Parser::declareField(const Specifiers &specifiers, Declarator &declarator, Record &record) {
  if (specifiers.isStatic || specifiers.isTypedef)
    refuse(*declarator.name, "a static member or a member type");
  if (peek().isAnyOf({"=", "{"}))
    refuse(peek(), "a default member initializer");
  // The host may have filled the struct in, so its pointers can only be to global memory.
  const Type &type = declarator.type;
  if (type.countPointers() > 1)
    refuse(*declarator.name, "a pointer to a pointer in a struct");
  unify(*declarator.name, type.pointee, Space::Global);
  record.fields[declarator.name->text] = type;
  record.isLegalParameter &= !type.isBool() && type.countPointers() == 0 &&
                             (!type.record || type.record->isLegalParameter);
}

void Parser::declareShared(const Specifiers &specifiers, Declarator &declarator) {
  if (function_ && !function_->isKernel)
    refuse(*declarator.name, "__shared__ memory declared in a __device__ function",
           "declare it in the kernel and pass a pointer");
  Entity &variable = declare(*declarator.name, Entity::Kind::Variable);
  variable.type = declarator.type;
  variable.storage = Space::Shared;
  const bool isAtKernelTop = scopes_.size() == 2;
  if (isAtKernelTop && !specifiers.isExtern)
    return writeDeclarator(specifiers, declarator, Space::Shared);

  variable.spelling = fmt::format("{}{}_{}", namePrefix, declarator.name->text, ++serial_);
  const auto name = declarator.pieces.begin() + static_cast<std::ptrdiff_t>(declarator.nameIndex);
  name->text = variable.spelling;
  if (!specifiers.isExtern) {
    const std::size_t start = output_.size();
    writeDeclarator(specifiers, declarator, Space::Shared);
    emit(";");
    variable.hoisted = output_.take(start);
    return;
  }

  // The declaration becomes a typedef of the element, and each use a cast of the hidden parameter.
  if (declarator.pieces.end() - name < 3 || name[1].text != "[" || name[2].text != "]")
    refuse(*declarator.name, "extern __shared__ memory that is not an array of unknown size");
  declarator.pieces.erase(name + 1, name + 3);
  emit("typedef");
  writeDeclarator(specifiers, declarator, Space::Private);
  variable.spelling = fmt::format("((__local {} *){})", variable.spelling, dynamicSharedParameter);
  variable.isDynamicShared = true;
  punsTypes_ |= std::exchange(hasDynamicShared_, true); // They all start at one address.
}

void Parser::declareVariable(const Specifiers &specifiers, Declarator &declarator, bool repeats) {
  constexpr std::size_t longestValue = 1000;
  const Token &name = *declarator.name;
  const bool isInitialized = peek().isAnyOf({"=", "{"});
  const bool isConst = specifiers.isConst && declarator.type.countPointers() == 0;
  const bool isAtFileScope = scopes_.size() == 1;
  if (isAtFileScope || specifiers.isStatic || specifiers.isExtern) {
    const bool isConstant = specifiers.storage == Space::Constant;
    if (!isInitialized || (!isConst && !isConstant))
      refuse(name,
             fmt::format("the {} variable '{}'",
                         isConstant      ? "uninitialized __constant__"
                         : isAtFileScope ? "__device__"
                                         : "static",
                         name.text),
             "pass memory as a parameter");
  }

  Entity &variable = declare(name, Entity::Kind::Variable);
  variable.type = declarator.type;
  variable.storage = isAtFileScope ? Space::Constant : Space::Private;
  variable.varies = exits_.add();
  emit(isAtFileScope && repeats ? "static" : "");
  writeDeclarator(specifiers, declarator, variable.storage, repeats);
  if (!isInitialized)
    return;
  skip("=");
  emit("=");

  const bool isScalar =
      variable.type.isArithmetic && variable.type.shape.empty() && !peek().is("{");
  const std::size_t start = output_.size(), mentionedBefore = mentioned_.size();
  isConstant_ = true;
  track(variable.varies, [&] {
    parseInitializer(variable.type);
    return true;
  });
  if (!isConst || !isScalar || !isConstant_ || specifiers.hasBody)
    return;
  const Pieces value = output_.take(start);
  output_.add(value);
  const std::string text =
      fmt::format("(({})({}))", joinPieces(specifiers.pieces), joinPieces(value));
  if (text.size() > longestValue || text.find("__attribute__") != std::string::npos)
    return;
  variable.value = text;
  variable.valueNames.assign(mentioned_.begin() + static_cast<std::ptrdiff_t>(mentionedBefore),
                             mentioned_.end());
  if (const Entity *typeName = find(specifiers.typeName))
    variable.valueNames.push_back(typeName);
}

bool Parser::mentionsLocalName(std::size_t mentionedBefore) const {
  return std::any_of(mentioned_.begin() + static_cast<std::ptrdiff_t>(mentionedBefore),
                     mentioned_.end(), [](const Entity *entity) { return entity->scope > 0; });
}

/// A function's static constant can be an ordinary one, unless a pointer to it may outlive its
/// block.
bool Parser::needsStaticStorage(const Declarator &declarator) const {
  if (!function_ || !overload_)
    return false;
  const auto receivesPointer = [](const Type &type) { return type.countPointers() > 1; };
  return result_.countPointers() > 0 ||
         std::ranges::any_of(overload_->parameters, receivesPointer) ||
         (scopes_.size() > 2 && !(declarator.type.isArithmetic && declarator.type.shape.empty()));
}

/// Moves the variable to constant memory, before its function.
void Parser::declareStatic(const Specifiers &specifiers, Declarator &declarator,
                           std::size_t mentionedBefore) {
  const std::string spelling = fmt::format("{}{}_{}", namePrefix, declarator.name->text, ++serial_);
  declarator.pieces[declarator.nameIndex].text = spelling;
  const std::size_t start = output_.size();
  emit("static", Space::Constant);
  declareVariable(specifiers, declarator, true);
  emit(";");
  if (!isConstant_ || specifiers.hasBody || mentionsLocalName(mentionedBefore))
    refuse(*declarator.name, "this static variable, which depends on other names",
           "declare it outside the function");
  Entity &variable = *find(declarator.name->text);
  variable.spelling = spelling;
  variable.storage = Space::Constant;
  const Pieces pieces = output_.take(start);
  kernel_.before.insert(kernel_.before.end(), pieces.begin(), pieces.end());
}

void Parser::writeDeclarator(const Specifiers &specifiers, const Declarator &declarator,
                             Space storage, bool repeats) {
  // The space that a pointer itself lives in is written after its star.
  const bool isPointer = declarator.qualifier != Space::None;
  if (repeats) {
    emit("", isPointer ? declarator.qualifier : storage);
    output_[output_.size() - 1].origin = specifiers.pieces.front().origin;
    output_.add(specifiers.pieces);
  }
  output_.add(declarator.pieces);
  if (isPointer)
    output_[output_.size() - declarator.pieces.size() + declarator.nameIndex].space = storage;
}

/// What is assigned or returned. A list in braces becomes a compound literal, which needs a type.
void Parser::parseValueFor(const Type &type) {
  if (peek().is("{")) {
    const Entity *const entity = find(type.name);
    if (type.name.empty() || !type.shape.empty() ||
        (entity && (entity->kind != Entity::Kind::Type || entity->type.record != type.record)))
      refuse(peek(), "this initializer list", "name the type before the braces");
    emit(fmt::format("({})", entity ? entity->spelling : translateName(type.name)));
  }
  parseInitializer(type);
}

void Parser::parseInitializer(const Type &type) {
  const Nesting nesting(*this);
  if (!copy("{")) {
    const Token &start = peek();
    return unify(start, type.pointee, parseAssignment().getInnermostTarget());
  }
  // C has no empty initializer for a scalar.
  if (peek().is("}"))
    emit("0");
  while (!copy("}")) {
    if (copy(".")) {
      copyName();
      expect("=");
    }
    parseInitializer(type);
    if (!copy(","))
      require("}");
  }
}

} // namespace streamexecutor::opencl::translate
