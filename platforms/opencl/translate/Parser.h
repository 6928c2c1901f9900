/// \file
/// Reads the C subset of CUDA by recursive descent, writing OpenCL C as it goes. The methods are
/// grouped by the file that defines them.
#pragma once

#include "opencl/translate/Entities.h"

#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

namespace streamexecutor::opencl::translate {

class Parser {
public:
  /// `tokens` ends with an End token. Other code calls the `exported` functions, and in an object
  /// any function, so the spaces of their pointers are as written and never inferred.
  Parser(Tokens tokens, std::set<std::string_view> exported, bool isObject)
      : tokens_(tokens), exported_(std::move(exported)), isObject_(isObject) {}

  /// The translation, with the part of the library that it needs. Throws a Refusal.
  std::string run();

private:
  enum class Context { File, Block, Loop, Record };

  /// Bounds the recursion.
  class Nesting {
  public:
    explicit Nesting(Parser &parser);
    Nesting(const Nesting &) = delete;
    Nesting &operator=(const Nesting &) = delete;
    ~Nesting() { --parser_.depth_; }

  private:
    Parser &parser_;
  };

  // Parser.cpp: tokens, output and names.
  const Token &peek(std::size_t ahead = 0) const;
  const Token &skip();
  bool skip(std::string_view spelling);
  void require(std::string_view spelling) const;
  void emit(std::string text, Space space = Space::None);
  void copy();
  bool copy(std::string_view spelling);
  void expect(std::string_view spelling);
  const Token &copyName();
  [[noreturn]] void failExpecting(std::string_view what) const;
  Entity &declare(const Token &name, Entity::Kind kind);
  Entity *find(std::string_view name) const;
  void unify(const Token &at, Space a, Space b);

  // Types.cpp
  bool startsType(std::size_t ahead = 0) const;
  Specifiers parseSpecifiers();
  bool parseStorageWord(Specifiers &specifiers);
  bool parseTypeWord(Specifiers &specifiers);
  bool parseNamedType(Specifiers &specifiers);
  bool parseAttribute();
  void parseTagged(Specifiers &specifiers);
  void checkMemberName(const Token &name) const;
  void parseEnumerators();
  Declarator parseDeclarator(const Specifiers &specifiers, bool isParameter = false);
  std::string parseShape(Declarator &declarator);
  Type parseTypeName();

  // Declarations.cpp
  bool parseSpecialDeclaration();
  void parseDeclaration(Context context, Record *record = nullptr);
  void parseAlias();
  void parseFunctionType();
  void declareField(const Specifiers &specifiers, Declarator &declarator, Record &record);
  void declareShared(const Specifiers &specifiers, Declarator &declarator);
  void declareVariable(const Specifiers &specifiers, Declarator &declarator, bool repeats);
  bool needsStaticStorage(const Declarator &declarator) const;
  void declareStatic(const Specifiers &specifiers, Declarator &declarator,
                     std::size_t mentionedBefore);
  bool mentionsLocalName(std::size_t mentionedBefore) const;
  void writeDeclarator(const Specifiers &specifiers, const Declarator &declarator, Space storage,
                       bool repeats = true);
  void parseInitializer(const Type &type);
  void parseValueFor(const Type &type);

  // Functions.cpp
  struct KernelParts {
    Pieces before;   ///< The function.
    Pieces prologue; ///< At the top of its body.
    bool usesDynamicShared = false;
  };
  void parseFunction(const Specifiers &specifiers, Declarator &declarator);
  Entity &declareFunction(const Specifiers &specifiers, const Declarator &declarator);
  void parseParameters(Entity &function, bool isPublic);
  void writeKernelParameter(const Specifiers &specifiers, const Declarator &declarator);
  void finishFunctions();

  // Overloads.cpp
  Overload &declareOverload(Entity &function, Overload overload);
  void passArguments(const Token &name, Entity &callee, std::span<const Value> arguments,
                     std::span<const Token *const> starts);
  void refuseRecursion() const;

  // Statements.cpp
  void parseBlock();
  void parseStatement();
  void parseLoop();
  void parseJump();
  void parseCondition();

  // Expressions.cpp
  Value parseExpression();
  Value parseAssignment();
  Value parseOperations();
  Value parseUnary();
  Value parseCast();
  Value parseConversion();
  Value convert(const Token &at, const Type &type, Tokens words,
                const std::function<Value()> &parseOperand);
  Value parsePostfix(Value value);
  Value parsePrimary();
  void parseTypeOrExpression();
  /// Casts the expression that was written from `start` on, if C would make an int of it.
  void keepNarrow(std::size_t start, const Value &value);
  void noteRead(Fact varies);
  /// Makes `fact` follow from all that `parse` reads, and from the conditions around it.
  template <typename Parse> auto track(Fact fact, Parse parse) {
    const Fact outer = std::exchange(reads_, exits_.add());
    auto result = parse();
    exits_.imply(reads_, fact);
    exits_.imply(control_, fact);
    exits_.imply(std::exchange(reads_, outer), outer);
    return result;
  }

  // Uses.cpp
  Value parseName();
  Value parseVariable(Entity &variable);
  Value parseBuiltin();
  Value parseCall(Entity *callee);
  /// Like noteRead, for what makes the enclosing function's result differ whatever its arguments.
  void noteVariation(Fact varies);

  Tokens tokens_;
  std::set<std::string_view> exported_;
  bool isObject_;
  std::size_t position_ = 0;
  unsigned depth_ = 0;
  unsigned recordDepth_ = 0;
  unsigned serial_ = 0; ///< For unique names.
  Output output_;
  AddressSpaces spaces_;
  EarlyExits exits_;

  struct Scope {
    std::unordered_map<std::string_view, Entity *> names;
    std::unordered_map<std::string_view, Record *> tags;
  };
  std::vector<Scope> scopes_{1};
  std::deque<Entity> entities_;
  std::deque<Record> records_;
  std::set<std::string_view> libraryNames_;
  std::set<std::string_view> standIns_;
  const Token *firstDouble_ = nullptr;
  bool punsTypes_ = false;
  bool hasDynamicShared_ = false;

  // The function being read.
  Entity *function_ = nullptr;
  Overload *overload_ = nullptr;
  Type result_;
  KernelParts kernel_;
  Fact control_ = EarlyExits::never; ///< Only some threads reach this statement.
  Fact loop_ = EarlyExits::never;    ///< Threads leave the innermost loop at different times.
  Fact jumped_ = EarlyExits::never;  ///< Only some threads take a goto.
  std::optional<std::size_t> outermostLoop_; ///< Its position.

  // The expression being read.
  Fact reads_ = EarlyExits::never; ///< It differs between threads.
  bool isConstant_ = false;
  std::vector<const Entity *> mentioned_; ///< Types and enumerators.
};

} // namespace streamexecutor::opencl::translate
