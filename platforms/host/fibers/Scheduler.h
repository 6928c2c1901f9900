#pragma once

#include <streamexecutor/detail/HostScheduler.h>

namespace streamexecutor::host {

class Team;

/// The scheduler of one SeHostCall. It borrows fibers at the call's first barrier, if there is one.
class Scheduler : public SeHostScheduler {
public:
  explicit Scheduler(const SeHostCall &call) noexcept
      : SeHostScheduler{sizeof(SeHostScheduler), &waitInBlock, &finishBlock}, call_(call) {}
  Scheduler(const Scheduler &) = delete;
  Scheduler &operator=(const Scheduler &) = delete;
  ~Scheduler() {
    if (team_)
      returnTeam();
  }

private:
  static SeStatus waitInBlock(const SeHostScheduler *scheduler, SeHostBlock *block, uint32_t thread,
                              SeHostWait *request) noexcept;
  static SeStatus finishBlock(const SeHostScheduler *scheduler, SeStatus status) noexcept;

  bool borrowTeam() const noexcept;
  void returnTeam() noexcept;

  const SeHostCall &call_;
  mutable Team *team_ = nullptr;
  mutable bool outOfMemory_ = false;
};

} // namespace streamexecutor::host
