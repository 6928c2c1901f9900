/// \file
/// Work in a forked copy of this process. Back ends use up their module and LLD's global state, so
/// this lets several start from one reading of the source, and run at the same time.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <sys/types.h>

namespace streamexecutor::compiler::embed {

class Job {
public:
  explicit Job(llvm::function_ref<llvm::Expected<std::string>()> work);
  Job(const Job &) = delete;
  /// Waits for it.
  ~Job();

  /// What the work gave.
  llvm::Expected<std::string> wait();

private:
  int file_; ///< Gets the result, and then a mark that tells an error from a product.
  pid_t process_ = -1;
  std::error_code failure_; ///< To start.
};

} // namespace streamexecutor::compiler::embed
