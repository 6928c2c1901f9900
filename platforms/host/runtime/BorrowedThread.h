#pragma once

#include <cfenv>
#include <csignal>

namespace streamexecutor::host {

/// While it lives, one of the program's threads can run a self-contained kernel as one of ours
/// would. Afterwards its floating-point environment and errno are as they were.
///
/// Signals are put off meanwhile. A handler that called exit or jumped away would leave the
/// stream's work unfinished for ever.
class BorrowedThread {
public:
  /// False if the calling thread is low on stack, or is on a stack whose size is not known.
  static bool hasEnoughStack() noexcept;

  BorrowedThread() noexcept;
  BorrowedThread(const BorrowedThread &) = delete;
  BorrowedThread &operator=(const BorrowedThread &) = delete;
  ~BorrowedThread();

private:
  const int errno_;
  std::fenv_t environment_;
  sigset_t signals_;
};

} // namespace streamexecutor::host
