#include "opencl/translate/Parser.h"

#include "opencl/translate/Library.h"
#include "opencl/translate/Names.h"
#include "opencl/translate/Punning.h"

#include <fmt/format.h>

namespace streamexecutor::opencl::translate {

std::string Parser::run() {
  std::size_t linkageBlocks = 0;
  while (peek().kind != TokenKind::End) {
    if (peek().is("extern") && peek(1).kind == TokenKind::String) {
      position_ += 2;
      linkageBlocks += skip("{");
    } else if (linkageBlocks > 0 && skip("}")) {
      --linkageBlocks;
    } else {
      parseDeclaration(Context::File);
    }
  }
  if (linkageBlocks > 0)
    failExpecting("'}'");
  finishFunctions();
  exits_.check();

  // Code that is appended to the translation may name a struct as C++ does.
  for (const Entity &entity : entities_) {
    if (entity.kind != Entity::Kind::Type || find(entity.name->text) != &entity)
      continue;
    if (const std::string name = translateName(entity.name->text); name != entity.spelling)
      emit(fmt::format("typedef {} {};", entity.spelling, name));
  }

  std::string text = allowPunning(output_, punsTypes_) + writeLibrary(libraryNames_);
  // Without the extension, a compiler would quietly make double constants float.
  if (firstDouble_)
    text += fmt::format("#ifndef cl_khr_fp64\n#line {} \"{}\"\n"
                        "#error this device cannot run double precision\n#endif\n",
                        firstDouble_->line, firstDouble_->file);
  return text + output_.render(spaces_);
}

Parser::Nesting::Nesting(Parser &parser) : parser_(parser) {
  constexpr unsigned deepest = 512;
  if (parser.depth_ == deepest)
    refuse(parser.peek(), fmt::format("code that is nested more than {} deep", deepest));
  ++parser.depth_;
}

const Token &Parser::peek(std::size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token &Parser::skip() {
  const Token &token = peek();
  if (token.kind == TokenKind::End)
    failExpecting("more");
  ++position_;
  return token;
}

bool Parser::skip(std::string_view spelling) {
  const bool found = peek().is(spelling);
  position_ += found;
  return found;
}

void Parser::require(std::string_view spelling) const {
  if (!peek().is(spelling))
    failExpecting(fmt::format("'{}'", spelling));
}

void Parser::emit(std::string text, Space space) {
  output_.add({std::move(text), &tokens_[position_ - (position_ > 0)], space});
}

void Parser::copy() { emit(std::string(skip().text)); }

bool Parser::copy(std::string_view spelling) {
  const bool found = peek().is(spelling);
  if (found)
    copy();
  return found;
}

void Parser::expect(std::string_view spelling) {
  require(spelling);
  copy();
}

const Token &Parser::copyName() {
  if (!peek().isIdentifier())
    failExpecting("a name");
  const Token &name = skip();
  emit(translateName(name.text));
  return name;
}

void Parser::failExpecting(std::string_view what) const {
  if (peek().is("::"))
    refuse(peek(), "a qualified name ('::')");
  reject(peek(), fmt::format("expected {} before {} (OpenCL runs only the C subset of CUDA)", what,
                             peek().kind == TokenKind::End ? "the end of the source"
                                                           : fmt::format("'{}'", peek().text)));
}

Entity &Parser::declare(const Token &name, Entity::Kind kind) {
  Entity &entity = entities_.emplace_back();
  entity.kind = kind;
  entity.name = &name;
  entity.spelling = translateName(name.text);
  entity.scope = scopes_.size() - 1;
  scopes_.back().names[name.text] = &entity;
  return entity;
}

Entity *Parser::find(std::string_view name) const {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope)
    if (const auto found = scope->names.find(name); found != scope->names.end())
      return found->second;
  return nullptr;
}

void Parser::unify(const Token &at, Space a, Space b) {
  if (!spaces_.unify(a, b))
    refuse(at,
           fmt::format("a pointer that is used for both {} and {} memory", spaces_.describe(a),
                       spaces_.describe(b)),
           "give each kind its own pointer or function, and mark global ones SE_GLOBAL");
}

} // namespace streamexecutor::opencl::translate
