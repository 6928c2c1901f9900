#include "compiler/frontend/Redeclarations.h"

#include "compiler/frontend/Interface.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

namespace streamexecutor::compiler {

void checkForTwin(const clang::FunctionDecl &definition) {
  const clang::ASTContext &context = definition.getASTContext();
  const clang::DeclContext &scope = *definition.getDeclContext()->getRedeclContext();
  for (const clang::NamedDecl *namesake : scope.lookup(definition.getDeclName())) {
    const clang::FunctionDecl *twin = namesake->getAsFunction();
    if (!twin || twin->isDefined() || twin->isImplicit() ||
        context.getSourceManager().isInSystemHeader(twin->getLocation()) ||
        isOnlyForHost(*twin) == isOnlyForHost(definition) ||
        !context.hasSameType(twin->getType(), definition.getType()))
      continue;
    const auto [plain, marked] =
        isOnlyForHost(definition) ? std::pair(&definition, twin) : std::pair(twin, &definition);
    if (!marked->hasAttr<clang::CUDADeviceAttr>())
      continue;
    const char *words =
        marked->hasAttr<clang::CUDAHostAttr>() ? "__host__ __device__ " : "__device__ ";
    const clang::SourceLocation start =
        context.getSourceManager().getExpansionLoc(plain->getInnerLocStart());
    // With both words here, and one there, Clang would see two functions again.
    if (plain->hasAttr<clang::CUDAHostAttr>() && !marked->hasAttr<clang::CUDAHostAttr>())
      continue;
    clang::DiagnosticsEngine &diagnostics = context.getDiagnostics();
    diagnostics.Report(
        start, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                           "%0 is __device__ in another of its declarations"))
        << plain << clang::FixItHint::CreateInsertion(start, words);
  }
}

} // namespace streamexecutor::compiler
