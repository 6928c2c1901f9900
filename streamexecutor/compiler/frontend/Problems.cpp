#include "compiler/frontend/Problems.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

namespace streamexecutor::compiler {
namespace {

namespace diag = clang::diag;

clang::DiagnosticOptions *makeFormat() {
  auto *format = new clang::DiagnosticOptions;
  format->ShowPresumedLoc = true;
  format->ShowCarets = true;
  format->TemplateBacktraceLimit = format->MacroBacktraceLimit = 10;
  return format;
}

} // namespace

ProblemLog::ProblemLog() : printer_(stream_, makeFormat()) {}

void ProblemLog::watch(const clang::CompilerInstance &clang, const TokenLog &tokens) {
  clang_ = &clang;
  tokens_ = &tokens;
}

void ProblemLog::BeginSourceFile(const clang::LangOptions &language,
                                 const clang::Preprocessor *preprocessor) {
  printer_.BeginSourceFile(language, preprocessor);
}

void ProblemLog::EndSourceFile() { printer_.EndSourceFile(); }

std::optional<std::size_t> ProblemLog::findCulprit(const clang::Diagnostic &error) const {
  const unsigned id = error.getID();
  const bool isPreprocessors = id >= diag::DIAG_START_LEX && id < diag::DIAG_START_PARSE;
  if (!tokens_ || !clang_->hasSema() || error.getLocation().isInvalid() || isPreprocessors)
    return std::nullopt;
  const clang::Sema &sema = clang_->getSema();
  for (const clang::Sema::CodeSynthesisContext &step : sema.CodeSynthesisContexts)
    if (step.PointOfInstantiation.isValid())
      return tokens_->find(step.PointOfInstantiation);
  // With this, as with #error, the source refuses to be compiled.
  const bool isAssertion =
      id == diag::err_static_assert_failed || id == diag::err_static_assert_requirement_failed;
  if (isAssertion && !sema.CurContext->isFunctionOrMethod())
    return std::nullopt;
  return tokens_->find(error.getLocation());
}

void ProblemLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                  const clang::Diagnostic &diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  const std::size_t start = text_.size();
  printer_.HandleDiagnostic(level, diagnostic);
  const unsigned id = diagnostic.getID();
  if (level != clang::DiagnosticsEngine::Note) {
    isInProblem_ = level >= clang::DiagnosticsEngine::Error && id != diag::fatal_too_many_errors;
    if (isInProblem_)
      problems_.push_back(
          {"", findCulprit(diagnostic), "", id == diag::err_cuda_ovl_target,
           diagnostic.getDiags()->getDiagnosticIDs()->getDescription(id) == longDoubleError,
           findRepair(diagnostic)});
  }
  if (!isInProblem_)
    return;
  Problem &problem = problems_.back();
  problem.text += text_.substr(start);
  if (!problem.position || diagnostic.getLocation().isInvalid())
    return;
  if (id == diag::note_called_by)
    problem.position = tokens_->find(diagnostic.getLocation());
  if (id == diag::note_previous_definition || id == diag::note_previous_declaration ||
      id == diag::note_previous_use)
    problem.redeclaredName = tokens_->getName(*problem.position);
}

} // namespace streamexecutor::compiler
