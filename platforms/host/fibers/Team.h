#pragma once

#include "host/fibers/Fiber.h"
#include "host/fibers/Rendezvous.h"

#include <memory>
#include <vector>

namespace streamexecutor::host {

/// Fibers that run the threads of one block at a time, taking turns on the calling thread. The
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

private:
  static void runFiber(void *team) noexcept;

  void runOthers(std::uint32_t thread) noexcept;
  void leave(std::uint32_t thread, SeStatus status) noexcept;
  void abandon(SeStatus status) noexcept;
  void reportDeadlock() noexcept;

  const SeHostCall *call_ = nullptr;
  SeHostBlock *block_ = nullptr;
  std::uint32_t leader_ = 0;
  std::uint32_t current_ = 0;
  SeStatus status_ = SE_OK;
  Fiber home_;
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::array<Fiber *, maxThreadsPerBlock> seats_{}; ///< Where each thread runs.
  Rendezvous rendezvous_;
};

} // namespace streamexecutor::host
