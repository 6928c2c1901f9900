#include "compiler/frontend/Outline.h"

#include "compiler/frontend/Interface.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace streamexecutor::compiler {
namespace {

namespace tok = clang::tok;

class Splitter {
public:
  explicit Splitter(const TokenLog &tokens) : tokens_(tokens) {}

  /// Namespaces and `extern "C"` blocks are not declarations here, but what they hold is.
  std::vector<Declaration> split(std::size_t at, std::size_t end, unsigned depth = 0) const {
    std::vector<Declaration> found;
    while (at < end) {
      if (const std::size_t next = skipFraming(at); next != at)
        at = next;
      else
        at = found.emplace_back(readDeclaration(at, end, depth)).end;
    }
    return found;
  }

private:
  bool is(std::size_t at, std::initializer_list<tok::TokenKind> kinds) const {
    return llvm::is_contained(kinds, tokens_.getKind(at));
  }

  /// From an opening bracket to past the one that closes it.
  std::size_t skipGroup(std::size_t at, std::size_t end) const {
    for (std::size_t depth = 0; at < end; ++at)
      if (is(at, {tok::l_paren, tok::l_square, tok::l_brace}))
        ++depth;
      else if (is(at, {tok::r_paren, tok::r_square, tok::r_brace}) && --depth == 0)
        return at + 1;
    return end;
  }

  /// Past what stands between declarations, if that starts at `at`.
  std::size_t skipFraming(std::size_t at) const {
    if (is(at, {tok::semi, tok::r_brace, tok::eof}) || tok::isAnnotation(tokens_.getKind(at)))
      return at + 1;
    if (is(at, {tok::kw_public, tok::kw_protected, tok::kw_private}))
      return at + 2;
    if (is(at, {tok::kw_extern}) && is(at + 1, {tok::string_literal}) && is(at + 2, {tok::l_brace}))
      return at + 3;
    if (!is(is(at, {tok::kw_inline}) ? at + 1 : at, {tok::kw_namespace}))
      return at;
    std::size_t open = at;
    while (!is(open, {tok::l_brace, tok::semi, tok::eof}))
      ++open;
    return is(open, {tok::l_brace}) ? open + 1 : at;
  }

  Declaration readDeclaration(std::size_t at, std::size_t end, unsigned depth) const {
    constexpr unsigned deepestClass = 16; // Each level reads its tokens again.
    Declaration declaration;
    declaration.begin = at;
    declaration.isUsingDirective = is(at, {tok::kw_using}) && is(at + 1, {tok::kw_namespace});
    bool hasParameters = false;
    while (at < end && !is(at, {tok::semi, tok::r_brace, tok::eof})) {
      if (hasParameters && is(at, {tok::colon, tok::l_brace}))
        declaration.body = std::min(declaration.body, at);
      declaration.hasBases |= !hasParameters && is(at, {tok::colon});
      if (!is(at, {tok::l_paren, tok::l_square, tok::l_brace})) {
        // What follows a template's parameters starts afresh.
        hasParameters &= !is(at - 1, {tok::greater, tok::greatergreater}) ||
                         !is(at, {tok::kw_class, tok::kw_struct, tok::kw_union});
        ++at;
        continue;
      }
      const std::size_t open = std::exchange(at, skipGroup(at, end));
      if (is(open, {tok::l_paren}))
        hasParameters |= !is(open - 1, {tok::kw___attribute, tok::kw_alignas, tok::kw_decltype});
      else if (is(open, {tok::l_brace}) && !hasParameters && depth < deepestClass)
        declaration.members = split(open + 1, at - 1, depth + 1);
      else if (is(open, {tok::l_brace}) && !is(at, {tok::comma, tok::l_brace, tok::kw_catch}))
        break;
    }
    declaration.end = at;
    return declaration;
  }

  const TokenLog &tokens_;
};

bool hasAttribute(const TokenLog &tokens, const Declaration &declaration, llvm::StringRef name) {
  for (std::size_t at = declaration.begin; at < declaration.end; ++at)
    if (tokens.getKind(at) == tok::kw___attribute && tokens.getName(at + 3) == name)
      return true;
  return false;
}

bool isWanted(const Options &options, const TokenLog &tokens, const Declaration &declaration) {
  if (declaration.isInSystemHeader)
    return false;
  if (isExportsFile(tokens.getFileName(declaration.begin)))
    return true;
  if (tokens.getKind(declaration.begin) == tok::kw_template)
    return false;
  if (hasAttribute(tokens, declaration, "global"))
    return !options.keepsOnlyExports;
  // Another object may use it.
  return options.action == Options::Action::Object &&
         (hasAttribute(tokens, declaration, "device") ||
          hasAttribute(tokens, declaration, "constant"));
}

bool isPlain(const clang::CXXMethodDecl &method) {
  if (const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&method))
    return isOnlyForHost(method) && !method.param_empty() &&
           !constructor->isCopyOrMoveConstructor() &&
           llvm::any_of(method.getParent()->ctors(), [](const clang::CXXConstructorDecl *other) {
             return other->isUserProvided() && !other->isInvalidDecl();
           });
  return !method.isVirtual() && !llvm::isa<clang::CXXDestructorDecl>(method) &&
         method.getOverloadedOperator() != clang::OO_Equal;
}

/// A specialisation that has an error is not in the AST, so this takes each name in its head that
/// might be its template's.
void nameSpecialization(const TokenLog &tokens, Declaration &declaration) {
  const bool isExplicit = tokens.getKind(declaration.begin + 2) == tok::greater;
  if (declaration.isInSystemHeader || tokens.getKind(declaration.begin) != tok::kw_template ||
      !(isExplicit || declaration.names.empty()))
    return;
  declaration.isHostFunction = false;
  for (std::size_t at = declaration.begin;
       at < declaration.end && tokens.getKind(at) != tok::l_brace; ++at)
    if (!tokens.getName(at).empty() &&
        llvm::is_contained({tok::less, tok::l_paren}, tokens.getKind(at + 1)))
      declaration.names.emplace_back(tokens.getName(at));
}

} // namespace

Outline::Outline(const Options &options, const TokenLog &tokens, const clang::ASTContext &context)
    : declarations_(Splitter(tokens).split(0, tokens.size())) {
  for (Declaration &declaration : declarations_) {
    declaration.isInSystemHeader = tokens.isInSystemHeader(declaration.begin);
    declaration.isWanted = isWanted(options, tokens, declaration);
  }
  // Text that offers nothing would otherwise compile, whatever it says.
  if (llvm::none_of(declarations_, [&](const Declaration &declaration) {
        return declaration.isWanted ||
               (!declaration.isInSystemHeader && hasAttribute(tokens, declaration, "global"));
      }))
    for (Declaration &declaration : declarations_)
      declaration.isWanted = !declaration.isInSystemHeader;
  addNames(tokens, *context.getTranslationUnitDecl());
  for (Declaration &declaration : declarations_) {
    nameSpecialization(tokens, declaration);
    if (!declaration.isHostFunction)
      for (const std::string &name : declaration.names)
        declarers_[name].push_back(&declaration);
  }
  markReached(tokens);
}

llvm::SmallVector<Declaration *> Outline::findMutable(std::size_t position) {
  llvm::SmallVector<Declaration *> path;
  for (std::vector<Declaration> *level = &declarations_;; level = &path.back()->members) {
    const auto found = llvm::partition_point(
        *level, [&](const Declaration &declaration) { return declaration.end <= position; });
    if (found == level->end() || !found->contains(position))
      return path;
    path.push_back(&*found);
  }
}

llvm::SmallVector<const Declaration *> Outline::find(std::size_t position) const {
  return llvm::to_vector_of<const Declaration *>(
      const_cast<Outline &>(*this).findMutable(position));
}

llvm::ArrayRef<Declaration *> Outline::findDeclarers(llvm::StringRef name) const {
  const auto found = declarers_.find(name);
  return found == declarers_.end() ? llvm::ArrayRef<Declaration *>() : found->second;
}

void Outline::addNames(const TokenLog &tokens, const clang::DeclContext &scope) {
  for (const clang::Decl *inner : scope.noload_decls()) {
    const auto *pattern = llvm::dyn_cast<clang::TemplateDecl>(inner);
    if (pattern && pattern->getTemplatedDecl())
      inner = pattern->getTemplatedDecl();
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::TagDecl>(inner))
      addNames(tokens, *llvm::cast<clang::DeclContext>(inner));
    const auto *named = llvm::dyn_cast<clang::NamedDecl>(inner);
    if (!named || named->isImplicit() || named->getLocation().isInvalid() ||
        llvm::isa<clang::NamespaceDecl, clang::UsingDirectiveDecl>(named))
      continue;
    const llvm::SmallVector<Declaration *> path = findMutable(tokens.find(named->getLocation()));
    if (path.empty())
      continue;
    const bool isMember = scope.getRedeclContext()->isRecord();
    Declaration &declaration = isMember ? *path.back() : *path.front();
    if (isMember && path.size() == 1)
      continue;
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(named);
    if (named->getIdentifier())
      declaration.names.emplace_back(named->getName());
    else if (function)
      declaration.names.emplace_back("operator");
    declaration.isOptionalMember = isMember && llvm::isa<clang::VarDecl>(named); // It is static.
    if (!function)
      continue;
    declaration.isHostFunction = isOnlyForHost(*function);
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(function);
    declaration.isOptionalMember = isMember && method && isPlain(*method) &&
                                   tokens.getKind(declaration.begin) != tok::kw_virtual;
  }
}

void Outline::markReached(const TokenLog &tokens) {
  std::vector<Declaration *> pending;
  const auto reach = [&](Declaration *declaration) {
    if (!std::exchange(declaration->isReached, true))
      pending.push_back(declaration);
  };
  for (Declaration &declaration : declarations_)
    if (declaration.isWanted)
      reach(&declaration);
  while (!pending.empty()) {
    const Declaration &declaration = *pending.back();
    pending.pop_back();
    for (std::size_t at = declaration.begin; at < declaration.end; ++at)
      if (const llvm::StringRef name = tokens.getName(at); mentioned_.insert(name).second)
        llvm::for_each(findDeclarers(name), reach);
  }
  // A call to an operator names nothing.
  mentioned_.insert("operator");
}

} // namespace streamexecutor::compiler
