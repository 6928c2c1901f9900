#include "host/runtime/Crew.h"

#include "host/Sanitizers.h"

#include <sched.h>

#include <chrono>
#include <thread>

namespace streamexecutor::host {
namespace {

/// How long a helper waits for the next job.
constexpr std::chrono::microseconds patience{200};
/// The same while others are still at the last one. That is slow while the cores are waking, and
/// helpers that left then would keep the next job slow too.
constexpr std::chrono::microseconds patienceDuringJob{2000};

void relax() noexcept {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// Spins for some microseconds. If that was in vain, offers the core to other threads.
template <typename Condition> bool poll(Condition condition) noexcept {
  for (int turn = 0; turn < 512; ++turn, relax())
    if (condition())
      return true;
  std::this_thread::yield();
  return false;
}

} // namespace

Crew::~Crew() { noteAcquire(this); }

void Crew::run(tbb::task_arena &arena, std::uint64_t count, RangeFunction function,
               const void *context) {
  for (std::size_t seat = 1; seat < seats_.size(); ++seat) {
    if (seats_[seat].hasHelper)
      continue;
    dismissed_ = false;
    seats_[seat].hasHelper = true;
    ++awaited_;
    arena.enqueue([crew = shared_from_this(), seat] { crew->help(seat); });
  }
  count_ = count;
  function_ = function;
  context_ = context;
  const std::uint64_t job = job_ += 2;

  seats_[0].core.store(sched_getcpu(), std::memory_order_relaxed);
  runPiece(0);
  for (const Seat &seat : seats_)
    __builtin_prefetch(&seat);
  for (std::size_t seat = 1; seat < seats_.size(); ++seat)
    tryPiece(seat, job);
  for (std::size_t seat = 1; seat < seats_.size(); ++seat)
    while (!poll([&] { return seats_[seat].state > job; })) {
    }
  seats_[0].state.store(job + 1, std::memory_order_relaxed);
}

void Crew::dismiss() noexcept {
  dismissed_ = true;
  noteRelease(this);
}

void Crew::help(std::size_t seat) noexcept {
  --awaited_;
  using Clock = std::chrono::steady_clock;
  Clock::time_point last = Clock::now();
  for (std::uint64_t job = 0; !dismissed_;) {
    if (poll([&] { return job_ != job; })) {
      seats_[seat].core.store(sched_getcpu(), std::memory_order_relaxed);
      const std::uint64_t expected = job + 2;
      if (!tryPiece(seat, job = job_) || job != expected)
        leaveSharedCore(seat);
      for (std::size_t i = 1; i + 1 < seats_.size() && awaited_ != 0; ++i)
        tryPiece(1 + (seat - 1 + i) % (seats_.size() - 1), job);
      last = Clock::now();
    } else if (const auto idle = Clock::now() - last;
               idle > patience && (idle > patienceDuringJob || seats_[0].state > job)) {
      break;
    }
  }
  seats_[seat].core = -1;
  seats_[seat].hasHelper = false;
  noteRelease(this);
}

/// Linux may wake two threads on one core while another is idle, and leave them there for many
/// milliseconds, in which each job takes twice as long. So a helper that was late looks for that.
void Crew::leaveSharedCore(std::size_t seat) noexcept {
  cpu_set_t taken;
  CPU_ZERO(&taken);
  for (const Seat &other : seats_)
    if (const int core = other.core; core >= 0 && &other != &seats_[seat])
      CPU_SET(core, &taken);
  const int own = seats_[seat].core;
  cpu_set_t allowed;
  if (own < 0 || !CPU_ISSET(own, &taken) || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t others;
  CPU_AND(&taken, &taken, &allowed);
  CPU_XOR(&others, &taken, &allowed);
  if (CPU_COUNT(&others) == 0 || sched_setaffinity(0, sizeof others, &others) != 0)
    return;
  seats_[seat].core = sched_getcpu();
  sched_setaffinity(0, sizeof allowed, &allowed); // It has moved, and need not be bound.
}

/// A job cannot end before a piece that has been taken does, so its fields stay as they are.
bool Crew::tryPiece(std::size_t seat, std::uint64_t job) noexcept {
  std::atomic<std::uint64_t> &state = seats_[seat].state;
  if (std::uint64_t seen = state; seen >= job || !state.compare_exchange_strong(seen, job))
    return false;
  runPiece(seat);
  state.store(job + 1, std::memory_order_release);
  return true;
}

void Crew::runPiece(std::size_t seat) const noexcept {
  const std::uint64_t share = count_ / seats_.size();
  const std::uint64_t rest = count_ % seats_.size();
  const std::uint64_t begin = seat * share + std::min<std::uint64_t>(seat, rest);
  if (const std::uint64_t end = begin + share + (seat < rest); begin != end)
    function_(context_, begin, end);
}

} // namespace streamexecutor::host
