/// \file
/// Decides what the next reading of a source leaves out, so that errors which no kernel depends on
/// do not refuse it.
///
///     cublasHandle_t handle;                          left out, if there is no cuBLAS
///     __device__ float unused() { return typo; }      keeps only its declaration
///     __global__ void k(float *x) { *x = typo; }      an error
///
/// The code that is made always comes from a reading with no error at all.
#pragma once

#include "compiler/frontend/Outline.h"
#include "compiler/frontend/Problems.h"

namespace streamexecutor::compiler {

class Triage {
public:
  Triage(Outline outline, bool lacksHeaders)
      : outline_(std::move(outline)), lacksHeaders_(lacksHeaders) {}

  const Outline &getOutline() const { return outline_; }
  const Omissions &getOmissions() const { return omissions_; }

  /// Leaves out more, to be rid of these. False if the module cannot do without what has them.
  bool omit(llvm::ArrayRef<Problem> problems);
  /// Takes note that the code needs the functions at these positions, whose bodies were left out.
  void blameBodies(llvm::ArrayRef<std::size_t> positions);

  /// After a failure, the errors that caused it, and then the others in device functions.
  std::string report() const;
  /// The first line of each error that was passed over.
  std::string listPassedOver() const;

private:
  bool isReached(const Problem &problem) const;
  bool omitOne(const Problem &problem, const Omissions &before);
  bool mayChangeMeaning(llvm::ArrayRef<const Declaration *> path, const Problem &problem) const;

  const Outline outline_;
  const bool lacksHeaders_;
  Omissions omissions_;
  std::vector<Problem> passedOver_;
  /// The first that a kernel may depend on. Later ones mostly follow from leaving these out.
  std::vector<Problem> relevant_;
};

} // namespace streamexecutor::compiler
