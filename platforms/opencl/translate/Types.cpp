// Specifiers, structs, enums and declarators.
#include "opencl/translate/Parser.h"

#include "common/ConstantExpression.h"
#include "opencl/translate/Library.h"
#include "opencl/translate/Names.h"
#include "opencl/translate/Punning.h"
#include "opencl/translate/Words.h"

#include <fmt/format.h>

#include <limits>

namespace streamexecutor::opencl::translate {
namespace {

bool isTypeWord(const Token &token) {
  return token.isAnyOf(
      {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"});
}

bool isOtherSpecifier(const Token &token) {
  return token.isAnyOf({"const", "constexpr", "volatile", "struct", "union", "enum", "typedef",
                        "extern", "static", "inline", "alignas", "__attribute__", "__global__",
                        "__device__", "__shared__", "__constant__", "__se_annotation"});
}

} // namespace

bool Parser::startsType(std::size_t ahead) const {
  const Token &token = peek(ahead);
  if (!token.isIdentifier())
    return false;
  if (const Entity *entity = find(token.text))
    return entity->kind == Entity::Kind::Type;
  const LibraryEntry entry = findInLibrary(token.text);
  return isTypeWord(token) || isOtherSpecifier(token) || entry == LibraryEntry::IntegerType ||
         entry == LibraryEntry::VectorType;
}

Specifiers Parser::parseSpecifiers() {
  const Nesting nesting(*this);
  Specifiers specifiers;
  const std::size_t start = output_.size();
  std::vector<std::string_view> words;
  bool hasType = false, hasLong = false;
  for (;;) {
    if (parseStorageWord(specifiers) || parseAttribute() || copy("volatile"))
      continue;
    if (skip("const") || skip("constexpr")) {
      if (!std::exchange(specifiers.isConst, true))
        emit("const");
    } else if (skip("__restrict__")) {
      emit("restrict");
    } else if (peek().is("long") && std::exchange(hasLong, true)) {
      skip(); // OpenCL's long is CUDA's long long.
    } else if (const Token &word = peek(); parseTypeWord(specifiers)) {
      words.push_back(word.text);
      specifiers.type.scalar = readTypeWords(words);
      if (hasLong && std::ranges::count(words, "double") != 0)
        refuse(word, "'long double'");
      hasType = true;
    } else if (!hasType && parseNamedType(specifiers)) {
      hasType = true;
    } else {
      break;
    }
  }
  if (!hasType) {
    if (peek().isIdentifier() && !peek(1).is("::")) {
      refuseIfUnsupported(peek());
      reject(peek(), fmt::format("unknown type name '{}'", peek().text));
    }
    position_ += peek(1).is("::");
    failExpecting("a type");
  }
  specifiers.pieces = output_.take(start);
  return specifiers;
}

bool Parser::parseStorageWord(Specifiers &specifiers) {
  static constexpr std::pair<std::string_view, bool Specifiers::*> flags[] = {
      {"typedef", &Specifiers::isTypedef},   {"extern", &Specifiers::isExtern},
      {"static", &Specifiers::isStatic},     {"inline", &Specifiers::isInline},
      {"__global__", &Specifiers::isKernel}, {"__se_annotation", &Specifiers::isAnnotated}};
  for (const auto &[word, flag] : flags)
    if (skip(word))
      return specifiers.*flag = true;
  if (!peek().isAnyOf({"__shared__", "__constant__"}))
    return skip("__device__");
  specifiers.storage = skip().is("__shared__") ? Space::Shared : Space::Constant;
  return true;
}

bool Parser::parseTypeWord(Specifiers &specifiers) {
  if (!isTypeWord(peek()))
    return false;
  specifiers.type.isArithmetic = !peek().is("void");
  if (peek().is("double") && !firstDouble_)
    firstDouble_ = &peek();
  copy();
  return true;
}

bool Parser::parseNamedType(Specifiers &specifiers) {
  if (peek().isAnyOf({"struct", "union", "enum"})) {
    parseTagged(specifiers);
    return true;
  }
  if (!startsType())
    return false;
  specifiers.typeName = peek().text;
  if (const Entity *entity = find(peek().text)) {
    skip();
    emit(entity->spelling);
    specifiers.type = entity->type;
    mentioned_.push_back(entity);
  } else {
    specifiers.type.isArithmetic = findInLibrary(peek().text) == LibraryEntry::IntegerType;
    (specifiers.type.isArithmetic ? specifiers.type.scalar : specifiers.type.lane) =
        getLibraryScalar(peek().text);
    libraryNames_.insert(copyName().text);
  }
  if (specifiers.type.shape.empty())
    specifiers.type.name = specifiers.typeName;
  return true;
}

bool Parser::parseAttribute() {
  if (skip("alignas")) {
    emit("__attribute__((aligned(");
    if (startsType(1))
      emit("__alignof__");
    parseTypeOrExpression();
    emit(")))");
    return true;
  }
  if (!skip("__attribute__"))
    return false;
  // Only the attributes that change a layout are kept.
  require("(");
  const std::size_t end = std::min(findClosing(tokens_, position_), tokens_.size() - 1);
  while (position_ <= end) {
    const Token &word = skip();
    if (word.isAnyOf({"packed", "__packed__"})) {
      emit("__attribute__((packed))");
    } else if (word.isAnyOf({"aligned", "__aligned__"})) {
      emit("__attribute__((aligned");
      peek().is("(") ? parseTypeOrExpression() : emit("(16)");
      emit("))");
    } else if (word.isAnyOf({"vector_size", "mode", "cleanup", "shared", "constant"})) {
      refuse(word, fmt::format("the attribute '{}'", word.text));
    }
  }
  return true;
}

void Parser::parseTagged(Specifiers &specifiers) {
  const Token &keyword = peek();
  const bool isEnum = keyword.is("enum");
  copy();
  while (parseAttribute()) {
  }
  if (peek().is("struct"))
    refuse(peek(), "a scoped enum");
  const Token *const tag = peek().isIdentifier() ? &copyName() : nullptr;
  if (peek().is(":"))
    refuse(peek(), isEnum ? "an enum with an underlying type" : "inheritance");
  specifiers.hasBody = peek().is("{");
  specifiers.type.isArithmetic = isEnum;

  if (tag && specifiers.hasBody)
    checkMemberName(*tag);

  Record *record = nullptr;
  const std::size_t outermost = specifiers.hasBody ? scopes_.size() - 1 : 0;
  for (std::size_t i = scopes_.size(); tag && !record && i-- > outermost;)
    if (const auto found = scopes_[i].tags.find(tag->text); found != scopes_[i].tags.end())
      record = found->second;
  const bool isNew = !record;
  specifiers.type.record = record = isNew ? &records_.emplace_back() : record;
  if (tag) {
    specifiers.type.name = specifiers.typeName = tag->text;
    if (isNew)
      scopes_.back().tags[tag->text] = record;
    if (isNew && !scopes_.back().names.contains(tag->text)) {
      Entity &entity = declare(*tag, Entity::Kind::Type);
      entity.type = specifiers.type;
      entity.spelling = fmt::format("{} {}", keyword.text, entity.spelling);
    }
    if (const Entity *entity = find(tag->text))
      mentioned_.push_back(entity);
  }
  if (!copy("{"))
    return;
  if (isEnum)
    return parseEnumerators();
  ++recordDepth_;
  while (!copy("}"))
    parseDeclaration(Context::Record, record);
  --recordDepth_;
  if (record->fields.empty())
    refuse(keyword, "an empty struct, whose size differs in C");
  emit(std::string(mayAliasMacro));
}

/// In C, a type or an enumerator that a struct defines stays visible after the struct.
void Parser::checkMemberName(const Token &name) const {
  if (const Entity *hidden = find(name.text);
      recordDepth_ > 0 && hidden && hidden->scope + 1 < scopes_.size())
    refuse(name, fmt::format("a member '{}' that hides another name", name.text), "rename it");
}

void Parser::parseEnumerators() {
  std::vector<Entity *> enumerators;
  std::string mayBeWide;                  // The enumerators that may not fit an int, ORed.
  std::optional<std::int64_t> value = -1; // The last one's, if it is known.
  while (!peek().is("}")) {
    const Token &name = copyName();
    checkMemberName(name);
    if (copy("=")) {
      const std::size_t start = position_;
      parseOperations();
      value = evaluateConstant(tokens_.subspan(start, position_ - start));
    } else if (value && *value <= std::numeric_limits<int>::max()) {
      ++*value;
    }
    const bool fitsInt = value && *value >= 0 && *value <= std::numeric_limits<int>::max();
    enumerators.push_back(&declare(name, Entity::Kind::Enumerator));
    if (!fitsInt)
      mayBeWide += (mayBeWide.empty() ? "" : " | ") + enumerators.back()->spelling;
    if (!skip(","))
      require("}");
    emit(",");
  }
  // C++ promotes an enum and all its enumerators to one type, which is int if they fit. C makes the
  // enum unsigned unless it has a negative value, and each enumerator an int if that one fits.
  const std::string widest = fmt::format("{}widest_{}", namePrefix, ++serial_);
  emit(fmt::format("{0} = {1}, {0}_sign = {0} > 0x7fffffff ? 0 : -1", widest,
                   mayBeWide.empty() ? "0" : mayBeWide));
  if (!mayBeWide.empty())
    for (Entity *enumerator : enumerators)
      enumerator->spelling = fmt::format("({} + 0 * {})", enumerator->spelling, widest);
  copy();
}

Declarator Parser::parseDeclarator(const Specifiers &specifiers, bool isParameter) {
  constexpr std::size_t longestShape = 32;
  Declarator declarator;
  const std::size_t start = output_.size();
  Type &type = declarator.type = specifiers.type;
  type.shape.insert(0, parseShape(declarator));
  declarator.nameIndex -= start;
  declarator.pieces = output_.take(start);
  if (type.shape.size() > longestShape)
    refuse(peek(), fmt::format("a type of more than {} pointers and arrays", longestShape));
  if (isParameter && !type.shape.empty())
    type.shape[0] = '*';
  if (type.countPointers() > 0 && type.pointee == Space::None)
    declarator.qualifier = type.pointee = spaces_.add();
  if (specifiers.isAnnotated)
    unify(peek(), type.pointee, Space::Global);
  return declarator;
}

std::string Parser::parseShape(Declarator &declarator) {
  const Nesting nesting(*this);
  std::size_t pointers = 0;
  for (;;) {
    if (copy("*"))
      ++pointers;
    else if (skip("__restrict__"))
      emit("restrict");
    else if (!copy("const") && !copy("volatile") && !skip("__global__") && !skip("__device__"))
      break;
  }
  if (peek().isAnyOf({"&", "&&"}))
    refuse(peek(), "a reference", "use a pointer");

  std::string shape;
  if (peek().is("(") && peek(1).isAnyOf({"*", "&"})) {
    copy();
    shape = parseShape(declarator);
    expect(")");
    if (peek().is("("))
      refuse(peek(), "a function pointer", "use SE_FUNCTION_TYPE and SE_CALL");
  } else {
    declarator.nameIndex = output_.size();
    if (peek().isIdentifier() && !peek().isAnyOf({"alignas", "__attribute__"}))
      declarator.name = &copyName();
    else
      emit("");
  }
  for (; copy("["); shape += '[') {
    if (!peek().is("]"))
      parseExpression();
    expect("]");
  }
  while (parseAttribute()) {
  }
  return shape.append(pointers, '*');
}

Type Parser::parseTypeName() {
  const Specifiers specifiers = parseSpecifiers();
  const Declarator declarator = parseDeclarator(specifiers);
  writeDeclarator(specifiers, declarator, Space::Private);
  return declarator.type;
}

} // namespace streamexecutor::opencl::translate
