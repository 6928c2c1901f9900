/// \file
/// Finds in the AST what a module offers: its kernels, functions and variables.
#pragma once

#include "compiler/Options.h"
#include <streamexecutor/kit/CodeBundle.h>

#include <clang/AST/Decl.h>

namespace clang {
class CodeGenerator;
}

namespace streamexecutor::compiler {

struct Export {
  std::string name; ///< What the user asks for.
  /// A function or a variable. For a name from the command line, the variable that points to it.
  const clang::ValueDecl *declaration;
  clang::QualType type; ///< Of the thing itself.
  bool isPointer;       ///< Whether `declaration` points to it.
};

struct Interface {
  const clang::ASTContext *context;
  std::vector<Export> kernels;
  std::vector<Export> functions;
  std::vector<Export> globals;
  std::vector<std::uint64_t> measurements; ///< An offset and a size for each.
};

/// Text for the end of the source, which has Clang resolve the names on the command line.
std::string spellExports(const Options &options);

/// Whether that text calls a part of itself so.
bool isExportsFile(llvm::StringRef name);

bool isOnlyForHost(const clang::FunctionDecl &function);

Interface findInterface(const Options &options, const clang::ASTContext &context);

/// A parameter or result, as the plugin ABI describes it.
plugin::Parameter describeType(clang::QualType type, const clang::ASTContext &context);

/// The number of threads in its __launch_bounds__, or zero.
std::uint64_t getLaunchBound(const clang::FunctionDecl &kernel);

/// Gives each export a constant in the generator's module, whose name starts with `prefix`. It
/// drops those that have no code.
kit::CodeBundle exportInterface(Interface &interface, llvm::StringRef prefix,
                                clang::CodeGenerator &generator);

} // namespace streamexecutor::compiler
