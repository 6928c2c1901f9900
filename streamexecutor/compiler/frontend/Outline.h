/// \file
/// Cuts a source into its declarations. It goes by the tokens, since after an error the AST may
/// lack the very declaration that has it.
#pragma once

#include "compiler/Options.h"
#include "compiler/frontend/Tokens.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringSet.h>

namespace streamexecutor::compiler {

struct Declaration {
  std::size_t begin = 0, end = 0; ///< Positions of tokens.
  std::size_t body = SIZE_MAX;    ///< Where a function's body, or its initialisers, start.
  std::vector<Declaration> members;

  /// A kernel or an export, which the module must have.
  bool isWanted = false;
  /// It is wanted, or one that is reached mentions its name. So this errs on the side of true.
  bool isReached = false;
  bool isInSystemHeader = false;
  bool isUsingDirective = false;
  bool hasBases = false;
  /// Unless it is a specialisation, which is for the device if its template is.
  bool isHostFunction = false;
  /// A member without which its class is laid out, made and copied just the same.
  bool isOptionalMember = false;
  std::vector<std::string> names; ///< What it declares. Every operator is called "operator".

  bool contains(std::size_t position) const { return position >= begin && position < end; }
};

class Outline {
public:
  Outline(const Options &options, const TokenLog &tokens, const clang::ASTContext &context);

  /// The declaration at namespace scope that has this token, and then its members that do.
  llvm::SmallVector<const Declaration *> find(std::size_t position) const;
  /// Whether something that is reached has this identifier.
  bool isMentioned(llvm::StringRef name) const { return mentioned_.contains(name); }
  /// Those at namespace scope that declare this name, and aren't only for the host.
  llvm::ArrayRef<Declaration *> findDeclarers(llvm::StringRef name) const;

private:
  llvm::SmallVector<Declaration *> findMutable(std::size_t position);
  void addNames(const TokenLog &tokens, const clang::DeclContext &scope);
  void markReached(const TokenLog &tokens);

  std::vector<Declaration> declarations_;
  llvm::StringMap<llvm::SmallVector<Declaration *, 1>> declarers_;
  llvm::StringSet<> mentioned_;
};

} // namespace streamexecutor::compiler
