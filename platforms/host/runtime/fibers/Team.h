#pragma once

#include "host/runtime/fibers/Fiber.h"
#include "host/runtime/fibers/Rendezvous.h"

#include <csetjmp>
#include <memory>
#include <vector>

namespace streamexecutor::host {

/// Fibers that run the threads of one block at a time, interleaved on the calling thread. The
/// thread that waits first, the leader, stays on the caller's own stack.
class Team {
public:
  std::size_t getSize() const noexcept { return fibers_.size(); }
  /// Makes room for blocks of `threadCount`. Throws std::bad_alloc.
  void reserve(std::size_t threadCount);

  bool isRunning() const noexcept { return block_ != nullptr; }
  void begin(const SeHostCall &call, SeHostBlock &block, std::uint32_t leader) noexcept;

  /// These are SeHostScheduler's functions.
  SeStatus wait(std::uint32_t thread, SeHostWait &request) noexcept;
  SeStatus finish(SeStatus leaderStatus) noexcept;
  void quit(SeStatus status) noexcept;
  /// Only for a program with no sanitizer.
  SeHostSwitch pass(std::uint32_t line) noexcept {
    const std::uint32_t thread = current_;
    if (status_ != SE_OK || !rendezvous_.tryJoinBarrier(thread, line)) [[unlikely]]
      return {};
    return {contexts_[pickNext()], &contexts_[thread]};
  }

private:
  static void runFiber(void *team, Fiber::Context creator) noexcept;
  [[noreturn]] void runThreads(std::uint32_t thread) noexcept;

  std::uint32_t pickNext() noexcept {
    current_ = rendezvous_.takeReady();
    Fiber::prefetch(contexts_[rendezvous_.guessNext()]);
    return current_;
  }
  Fiber &getFiber(std::uint32_t thread) noexcept {
    return thread == leader_ ? home_ : *fibers_[thread];
  }

  void runOthers(std::uint32_t thread) noexcept;
  void leave(std::uint32_t thread, SeStatus status) noexcept;
  void abandon(SeStatus status) noexcept;
  void reportDeadlock() noexcept;

  const SeHostCall *call_ = nullptr;
  SeHostBlock *block_ = nullptr;
  std::uint32_t leader_ = 0;
  std::uint32_t current_ = 0;
  SeStatus status_ = SE_OK;
  const bool isSanitized_ = isSanitized();
  Rendezvous rendezvous_;
  std::array<Fiber::Context, maxThreadsPerBlock> contexts_{}; ///< Of the suspended threads.
  Fiber::Context spare_ = nullptr;                            ///< Of the leader's unused fiber.
  std::array<std::jmp_buf *, maxThreadsPerBlock> exits_{};    ///< Where `quit` goes.
  Fiber home_;
  std::vector<std::unique_ptr<Fiber>> fibers_;
};

} // namespace streamexecutor::host
