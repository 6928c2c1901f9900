/// \file
/// Gathers what a target cannot run, so that one error lists every place.
#pragma once

#include "compiler/passes/Ir.h"

#include <llvm/Support/Error.h>

#include <set>

namespace streamexecutor::compiler {

/// The source is right, but not for this target.
class UnsupportedError final : public ErrorInfo<UnsupportedError, StringError> {
public:
  using ErrorInfo::ErrorInfo;
  static inline char ID; // NOLINT(readability-identifier-naming): LLVM's name
};

class Refusals {
public:
  explicit Refusals(StringRef target) : target_(target) {}

  /// The message is "file:line: error: <target> cannot run <what>".
  void add(const Instruction &where, const Twine &what);
  /// Also removes the instruction, so that later passes can look for more.
  void remove(Instruction &where, const Twine &what);
  llvm::Error toError() const;

private:
  struct InSourceOrder {
    bool operator()(StringRef a, StringRef b) const { return a.compare_numeric(b) < 0; }
  };
  StringRef target_;
  std::set<std::string, InSourceOrder> messages_;
};

} // namespace streamexecutor::compiler
