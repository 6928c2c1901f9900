/// \file
/// Keeps Clang's errors apart, each with the place that is to blame for it.
#pragma once

#include "compiler/frontend/Repairs.h"
#include "compiler/frontend/Tokens.h"

#include <clang/Frontend/TextDiagnosticPrinter.h>

namespace clang {
class CompilerInstance;
}

namespace streamexecutor::compiler {

inline constexpr char longDoubleError[] = "there is no long double";

struct Problem {
  std::string text; ///< With its notes.
  /// Where the error is, or what made Clang instantiate or emit the code that has it. Absent if
  /// leaving a declaration out cannot cure it, as for an #error.
  std::optional<std::size_t> position;
  std::string redeclaredName; ///< Set if it is about a second declaration of this.
  /// That one differs only in `__host__` or `__device__`, which NVIDIA's compilers allow.
  bool changesTarget = false;
  bool isAboutLongDouble = false;
  std::optional<Repair> repair;
};

class ProblemLog final : public clang::DiagnosticConsumer {
public:
  ProblemLog();

  /// Errors from now on get a position.
  void watch(const clang::CompilerInstance &clang, const TokenLog &tokens);
  /// Later errors get none.
  void stopBlaming() { tokens_ = nullptr; }
  std::vector<Problem> &getProblems() { return problems_; }
  /// Everything that Clang has said, warnings too.
  const std::string &getText() const { return text_; }

  void BeginSourceFile(const clang::LangOptions &language,
                       const clang::Preprocessor *preprocessor) override;
  void EndSourceFile() override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

private:
  std::optional<std::size_t> findCulprit(const clang::Diagnostic &error) const;

  std::string text_;
  llvm::raw_string_ostream stream_{text_};
  clang::TextDiagnosticPrinter printer_;
  std::vector<Problem> problems_;
  bool isInProblem_ = false; ///< Whether a note would belong to the last of them.
  const clang::CompilerInstance *clang_ = nullptr;
  const TokenLog *tokens_ = nullptr;
};

} // namespace streamexecutor::compiler
