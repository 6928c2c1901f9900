#include "host/fibers/Team.h"

#include <streamexecutor/detail/HostBlock.h>

#include <fmt/core.h>

#include <cstdio>

namespace streamexecutor::host {
namespace {

std::string formatIndex(std::uint64_t index, const std::uint32_t (&size)[3]) {
  const detail::HostIndex at = detail::unflattenIndex(index, detail::toHostIndex(size));
  return fmt::format("({}, {}, {})", at.x, at.y, at.z);
}

} // namespace

void Team::reserve(std::size_t threadCount) {
  for (std::size_t thread = fibers_.size(); thread < threadCount; ++thread)
    seats_[thread] = fibers_.emplace_back(std::make_unique<Fiber>(thread, &runFiber, this)).get();
}

void Team::begin(const SeHostCall &call, SeHostBlock &block, std::uint32_t leader) noexcept {
  call_ = &call;
  block_ = &block;
  leader_ = leader;
  seats_[leader] = &home_;
  status_ = SE_OK;
  home_.adoptCurrentStack();
  rendezvous_.begin(leader, call.block[0] * call.block[1] * call.block[2]);
}

/// Returns when it is the turn of `thread` again. The leader's last turn comes when all have left.
[[gnu::always_inline]] inline void Team::runOthers(std::uint32_t thread) noexcept {
  if (rendezvous_.isFinished()) {
    current_ = leader_;
  } else {
    if (!rendezvous_.findReady()) [[unlikely]]
      reportDeadlock();
    current_ = rendezvous_.takeReady();
    seats_[rendezvous_.guessNext()]->prefetch();
  }
  if (current_ != thread)
    seats_[thread]->switchTo(*seats_[current_]);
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
  seats_[leader_] = fibers_[leader_].get();
  block_ = nullptr;
  return status_;
}

void Team::runFiber(void *argument) noexcept {
  Team &team = *static_cast<Team *>(argument);
  const std::uint32_t thread = team.current_;
  for (;;)
    team.leave(thread, team.status_ == SE_OK ? team.block_->runThread(team.block_, thread) : SE_OK);
}

void Team::leave(std::uint32_t thread, SeStatus status) noexcept {
  if (status != SE_OK && status_ == SE_OK)
    abandon(status);
  rendezvous_.leave(thread);
  runOthers(thread);
}

/// Threads that wait are woken to unwind, and those that have not begun never do.
void Team::abandon(SeStatus status) noexcept {
  status_ = status;
  rendezvous_.releaseAll();
}

void Team::reportDeadlock() noexcept {
  std::string text;
  try {
    const auto [thread, other] = rendezvous_.findConflict();
    const auto describe = [&](std::uint32_t waiter) {
      return fmt::format("thread {} waits at {}", formatIndex(waiter, call_->block),
                         rendezvous_.describeWait(waiter));
    };
    text = fmt::format(
        " in block {}: {}, {}", formatIndex(block_->index, call_->grid), describe(thread),
        other == thread ? "which leaves out its own lane" : "but " + describe(other));
  } catch (const std::bad_alloc &) {
    text.clear();
  }
  std::snprintf(call_->message, call_->messageCapacity, "a barrier can never complete%s",
                text.c_str());
  abandon(SE_DEVICE_FAULT);
}

} // namespace streamexecutor::host
