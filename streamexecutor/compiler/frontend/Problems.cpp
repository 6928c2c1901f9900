#include "compiler/frontend/Problems.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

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

/// nvcc needs no comma between the operands of an asm statement.
decltype(Problem::repair) findMissingComma(const clang::Diagnostic &error) {
  const clang::SourceManager &sources = error.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(error.getLocation());
  if (file != sources.getMainFileID() ||
      !llvm::Regex(R"(^"[=+]?[a-z]" *\()").match(sources.getBufferData(file).substr(offset, 16)))
    return std::nullopt;
  return std::pair(offset, ", ");
}

decltype(Problem::repair) findSuffix(const clang::Diagnostic &error) {
  const clang::SourceManager &sources = error.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(error.getLocation());
  if (file != sources.getMainFileID())
    return std::nullopt;
  return std::pair(sources.getBufferData(file).find('_', offset), " ");
}

decltype(Problem::repair) findRepair(const clang::Diagnostic &error) {
  if (error.getID() == diag::err_invalid_string_udl) // As in `extern "C"__global__`.
    return findSuffix(error);
  if (error.getID() == diag::err_expected)
    return findMissingComma(error);
  // The first is a fault of Clang's: `typedef struct { __device__ void f() {} } T;` needs a tag.
  constexpr unsigned repairable[] = {diag::err_non_c_like_anon_struct_in_typedef,
                                     diag::err_typename_missing,
                                     diag::err_missing_dependent_template_keyword};
  const bool isOurs = error.getID() >= diag::DIAG_UPPER_LIMIT;
  if (!(isOurs || llvm::is_contained(repairable, error.getID())) || error.getNumFixItHints() != 1)
    return std::nullopt;
  const clang::FixItHint &hint = error.getFixItHint(0);
  const clang::SourceManager &sources = error.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(hint.RemoveRange.getBegin());
  if (file != sources.getMainFileID())
    return std::nullopt;
  return std::pair(offset, hint.CodeToInsert);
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
