#include "host/runtime/Crew.h"

#include "host/Sanitizers.h"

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
      tryPiece(seat, job = job_);
      for (std::size_t i = 1; i + 1 < seats_.size() && awaited_ != 0; ++i)
        tryPiece(1 + (seat - 1 + i) % (seats_.size() - 1), job);
      last = Clock::now();
    } else if (const auto idle = Clock::now() - last;
               idle > patience && (idle > patienceDuringJob || seats_[0].state > job)) {
      break;
    }
  }
  seats_[seat].hasHelper = false;
  noteRelease(this);
}

/// A job cannot end before a piece that has been taken does, so its fields stay as they are.
void Crew::tryPiece(std::size_t seat, std::uint64_t job) noexcept {
  std::atomic<std::uint64_t> &state = seats_[seat].state;
  if (std::uint64_t seen = state; seen >= job || !state.compare_exchange_strong(seen, job))
    return;
  runPiece(seat);
  state.store(job + 1, std::memory_order_release);
}

void Crew::runPiece(std::size_t seat) const noexcept {
  const std::uint64_t share = count_ / seats_.size();
  const std::uint64_t rest = count_ % seats_.size();
  const std::uint64_t begin = seat * share + std::min<std::uint64_t>(seat, rest);
  if (const std::uint64_t end = begin + share + (seat < rest); begin != end)
    function_(context_, begin, end);
}

} // namespace streamexecutor::host
