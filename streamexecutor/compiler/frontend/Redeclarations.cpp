#include "compiler/frontend/Redeclarations.h"

#include "compiler/frontend/Interface.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace streamexecutor::compiler {
namespace {

void askForWordsOf(const clang::FunctionDecl &model, const clang::FunctionDecl &function) {
  std::string words;
  for (const auto &[kind, word] : {std::pair{clang::attr::CUDAHost, "__host__ "},
                                   {clang::attr::CUDADevice, "__device__ "},
                                   {clang::attr::CUDAGlobal, "__global__ "}}) {
    const auto isIt = [kind = kind](const clang::Attr *one) { return one->getKind() == kind; };
    if (llvm::any_of(model.attrs(), isIt) && llvm::none_of(function.attrs(), isIt))
      words += word;
  }
  const clang::SourceManager &sources = function.getASTContext().getSourceManager();
  const clang::SourceLocation start = sources.getExpansionLoc(function.getInnerLocStart());
  if (words.empty() || sources.isInSystemHeader(start))
    return;
  clang::DiagnosticsEngine &diagnostics = function.getASTContext().getDiagnostics();
  diagnostics.Report(start, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                        "%0 is %1in another of its declarations"))
      << &function << words << clang::FixItHint::CreateInsertion(start, words);
}

/// One that matches no template is invalid, and only the words `template <>` tell what it was.
bool isFailedSpecialization(const clang::FunctionDecl &function) {
  const unsigned lists = function.getNumTemplateParameterLists();
  return function.isInvalidDecl() && lists != 0 &&
         function.getTemplateParameterList(lists - 1)->size() == 0;
}

} // namespace

void checkForTwin(const clang::FunctionDecl &definition) {
  const clang::ASTContext &context = definition.getASTContext();
  const clang::DeclContext &scope = *definition.getDeclContext()->getRedeclContext();
  for (const clang::NamedDecl *namesake : scope.lookup(definition.getDeclName())) {
    const clang::FunctionDecl *twin = namesake->getAsFunction();
    if (!twin || twin->isImplicit() || (isOnlyForHost(*twin) && isOnlyForHost(definition)))
      continue;
    const bool isItsTemplate = isFailedSpecialization(definition) &&
                               twin->getDescribedFunctionTemplate() &&
                               twin->getNumParams() == definition.getNumParams();
    const bool isItsDeclaration =
        (!twin->isDefined() || definition.isInvalidDecl()) &&
        !context.getSourceManager().isInSystemHeader(twin->getLocation()) &&
        context.hasSameType(twin->getType(), definition.getType());
    if (isItsTemplate || isItsDeclaration) {
      askForWordsOf(*twin, definition);
      askForWordsOf(definition, *twin);
      return;
    }
  }
}

} // namespace streamexecutor::compiler
