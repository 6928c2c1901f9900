#include "host/runtime/fibers/Scheduler.h"

#include "host/runtime/fibers/Team.h"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace streamexecutor::host {
namespace {

/// Keeps teams for reuse, and their fibers within what the process can have. Each takes two of
/// Linux's 65,530 mappings, and under TSan several more.
class TeamPool {
public:
  /// Never destroyed, since kernels may still run when static objects are.
  static TeamPool &get() {
    static auto *const pool = new TeamPool;
    noteAcquire(pool);
    return *pool;
  }

  /// Waits while too many fibers are in use. Throws std::bad_alloc.
  Team &borrow(std::size_t threadCount) {
    std::unique_lock lock(mutex_);
    for (;;) {
      const auto fits = std::find_if(idle_.rbegin(), idle_.rend(), [&](const auto &team) {
        return team->getSize() >= threadCount;
      });
      if (fits != idle_.rend()) {
        Team *team = fits->release();
        idle_.erase(std::next(fits).base());
        return *team;
      }
      if (!idle_.empty()) {
        fiberCount_ -= idle_.back()->getSize();
        idle_.pop_back();
      }
      if (fiberCount_ + threadCount <= maxFibers_)
        return create(threadCount);
      if (idle_.empty())
        returned_.wait(lock);
    }
  }

  void giveBack(Team &team) noexcept {
    const std::lock_guard lock(mutex_);
    idle_.emplace_back(&team);
    returned_.notify_all();
  }

private:
  /// With room for every team there can be, so that giveBack cannot fail.
  TeamPool() {
    idle_.reserve(maxFibers_);
    // Unless it built the plugin, TSan does not see the guard of a static variable.
    noteRelease(this);
  }

  Team &create(std::size_t threadCount) {
    auto team = std::make_unique<Team>();
    team->reserve(threadCount);
    fiberCount_ += threadCount;
    return *team.release();
  }

  const std::size_t maxFibers_ = (hasThreadSanitizer() ? 4 : 20) * std::size_t{maxThreadsPerBlock};
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Team>> idle_;
  std::size_t fiberCount_ = 0;
};

} // namespace

SeStatus Scheduler::waitInBlock(const SeHostScheduler *scheduler, SeHostBlock *block,
                                uint32_t thread, SeHostWait *request) noexcept {
  auto &self = *static_cast<Scheduler *>(const_cast<SeHostScheduler *>(scheduler));
  if (!self.team_ && !self.borrowTeam()) [[unlikely]]
    return SE_OUT_OF_MEMORY;
  if (!self.team_->isRunning()) [[unlikely]]
    self.team_->begin(self.call_, *block, thread);
  return self.team_->wait(thread, *request);
}

SeStatus Scheduler::finishBlock(const SeHostScheduler *scheduler, SeStatus status) noexcept {
  const auto &self = *static_cast<const Scheduler *>(scheduler);
  return self.team_ ? self.team_->finish(status) : SE_OUT_OF_MEMORY;
}

SeHostSwitch Scheduler::declinePass(const SeHostScheduler *, uint32_t) noexcept { return {}; }

SeHostSwitch Scheduler::passBarrier(const SeHostScheduler *scheduler, uint32_t line) noexcept {
  return static_cast<const Scheduler *>(scheduler)->team_->pass(line);
}

void Scheduler::quitThread(const SeHostScheduler *scheduler, SeStatus status) noexcept {
  if (Team *team = static_cast<const Scheduler *>(scheduler)->team_)
    team->quit(status);
}

[[gnu::noinline]] bool Scheduler::borrowTeam() noexcept {
  const unsigned threadCount = call_.block[0] * call_.block[1] * call_.block[2];
  try {
    if (!outOfMemory_)
      team_ = &TeamPool::get().borrow(threadCount);
  } catch (const std::bad_alloc &) {
    outOfMemory_ = true;
    std::snprintf(call_.message, call_.messageCapacity,
                  "there is no room for the stacks of %u threads that wait at a barrier",
                  threadCount);
  }
  if (team_ && !isSanitized()) {
    pass = &passBarrier;
    jump = Fiber::getJump();
  }
  return !outOfMemory_;
}

void Scheduler::returnTeam() noexcept { TeamPool::get().giveBack(*team_); }

} // namespace streamexecutor::host
