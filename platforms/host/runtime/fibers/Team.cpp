#include "host/runtime/fibers/Team.h"

#include <streamexecutor/kit/detail/Deadlock.h>

namespace streamexecutor::host {

void Team::reserve(std::size_t threadCount) {
  home_.adoptCurrentStack();
  for (current_ = fibers_.size(); current_ < threadCount; ++current_)
    home_.start(*fibers_.emplace_back(std::make_unique<Fiber>(current_)), &runFiber, this);
}

void Team::begin(const SeHostCall &call, SeHostBlock &block, std::uint32_t leader) noexcept {
  call_ = &call;
  block_ = &block;
  leader_ = current_ = leader;
  spare_ = contexts_[leader];
  status_ = SE_OK;
  home_.adoptCurrentStack();
  rendezvous_.begin(leader, call.block[0] * call.block[1] * call.block[2]);
}

/// Returns when `thread` is to run again. A leader that has left is resumed once all others have.
[[gnu::always_inline]] inline void Team::runOthers(std::uint32_t thread) noexcept {
  if (rendezvous_.isFinished()) {
    current_ = leader_;
  } else {
    if (!rendezvous_.findReady()) [[unlikely]]
      reportDeadlock();
    pickNext();
  }
  if (current_ == thread)
    return;
  if (isSanitized_) [[unlikely]]
    return getFiber(thread).switchTo(getFiber(current_), contexts_[current_], contexts_[thread]);
  // A thread that is given no place calls `wait`, and so learns of the failure.
  Fiber::jumpAndReturn(contexts_[current_], contexts_[thread], status_ != SE_OK);
}

SeStatus Team::wait(std::uint32_t thread, SeHostWait &request) noexcept {
  if (status_ == SE_OK) [[likely]] {
    rendezvous_.arrive(thread, request);
    runOthers(thread);
    request.value = rendezvous_.getResult(thread, request.kind);
  }
  return status_;
}

SeStatus Team::finish(SeStatus leaderStatus) noexcept {
  leave(leader_, leaderStatus);
  contexts_[leader_] = spare_;
  block_ = nullptr;
  return status_;
}

void Team::quit(SeStatus status) noexcept {
  if (isRunning() && current_ != leader_)
    std::longjmp(*exits_[current_], status);
}

void Team::runFiber(void *argument, Fiber::Context creator) noexcept {
  Team &team = *static_cast<Team *>(argument);
  const std::uint32_t thread = team.current_;
  std::jmp_buf exit;
  team.exits_[thread] = &exit;
  if (const SeStatus status = setjmp(exit))
    team.leave(thread, status);
  else
    team.fibers_[thread]->switchTo(team.home_, creator, team.contexts_[thread]);
  team.runThreads(thread);
}

/// Runs `thread` of every block from now on. It is kept apart from setjmp, which slows its caller.
[[gnu::noinline]] void Team::runThreads(std::uint32_t thread) noexcept {
  for (;;) {
    const SeStatus status = status_ == SE_OK ? block_->runThread(block_, thread) : SE_OK;
    if (status != SE_OK || status_ != SE_OK || isSanitized_ || !rendezvous_.hasReady()) {
      leave(thread, status);
    } else {
      rendezvous_.leave(thread);
      Fiber::completeSwitch(Fiber::getJump()(contexts_[pickNext()], &contexts_[thread]));
    }
  }
}

void Team::leave(std::uint32_t thread, SeStatus status) noexcept {
  rendezvous_.leave(thread);
  if (status != SE_OK && status_ == SE_OK)
    abandon(status);
  runOthers(thread);
}

/// Threads that wait are woken to unwind, and those that have not begun never do.
void Team::abandon(SeStatus status) noexcept {
  status_ = status;
  rendezvous_.releaseAll();
}

void Team::reportDeadlock() noexcept {
  const auto [thread, other] = rendezvous_.findConflict();
  kit::reportDeadlock(*call_, block_->index, thread, rendezvous_.getWait(thread), other,
                      rendezvous_.getWait(other));
  abandon(SE_DEVICE_FAULT);
}

} // namespace streamexecutor::host
