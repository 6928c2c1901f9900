#pragma once

#include <streamexecutor/detail/HostScheduler.h>

namespace streamexecutor::host {

class Team;

/// The scheduler of one SeHostCall. It borrows fibers at the call's first barrier, if there is one.
/// That changes it, so it must not be declared const.
class Scheduler : public SeHostScheduler {
public:
  explicit Scheduler(const SeHostCall &call) noexcept
      : SeHostScheduler{sizeof(SeHostScheduler),
                        &waitInBlock,
                        &finishBlock,
                        &declinePass,
                        nullptr,
                        &quitThread},
        call_(call) {}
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
  /// `pass` is the first of these until there is a team, and for good under a sanitizer.
  static SeHostSwitch declinePass(const SeHostScheduler *scheduler, uint32_t line) noexcept;
  static SeHostSwitch passBarrier(const SeHostScheduler *scheduler, uint32_t line) noexcept;
  static void quitThread(const SeHostScheduler *scheduler, SeStatus status) noexcept;

  bool borrowTeam() noexcept;
  void returnTeam() noexcept;

  const SeHostCall &call_;
  Team *team_ = nullptr;
  bool outOfMemory_ = false;
};

} // namespace streamexecutor::host
