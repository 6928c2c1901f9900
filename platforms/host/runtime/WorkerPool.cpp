#include "host/runtime/WorkerPool.h"

#include "host/runtime/Sanitizers.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace streamexecutor::host {
namespace {

/// How long a worker waits for the next job.
constexpr std::chrono::microseconds idleTimeout{200};
/// The same while other workers still run the last job. That is slow while the cores are waking,
/// and workers that left then would keep the next job slow too.
constexpr std::chrono::microseconds idleTimeoutDuringJob{2000};

constexpr int usualSpins = 512;
/// A waiter cannot return while a worker spins on its core.
constexpr int spinsBesideWaiter = 32;

void relax() noexcept {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// Spins for some microseconds. If that was in vain, offers the core to other threads.
template <typename Condition> bool poll(Condition condition, int spins = usualSpins) noexcept {
  for (int spin = 0; spin < spins; ++spin, relax())
    if (condition())
      return true;
  std::this_thread::yield();
  return false;
}

} // namespace

WorkerPool::~WorkerPool() { noteAcquire(this); }

void WorkerPool::run(tbb::task_arena &arena, WaiterSlot &waiter, Split split, std::uint64_t count,
                     RangeFunction function, const void *context) {
  const std::size_t last = slots_.size() - 1;
  const int ownCore = sched_getcpu();
  slots_[0].core.store(ownCore, std::memory_order_relaxed);
  const bool ownerIsWaiter = waiter.isRunningCommands();
  // A waiter on this core cannot help. Moving away from it is no cure: beside a busy process, every
  // yield would lose a time slice.
  const bool usesWaiter = !ownerIsWaiter && last > 0 &&
                          waiter.shouldOffer(split == Split::BriefSelfContained) &&
                          waiter.getCore() != ownCore;
  waiterHasLastPiece_.store(usesWaiter, std::memory_order_relaxed);
  if (!ownerIsWaiter)
    startWorkers(arena, usesWaiter ? last : slots_.size());
  count_ = count;
  function_ = function;
  context_ = context;
  const bool offers = usesWaiter && count > last; // Otherwise the last piece is empty.
  if (offers)
    waiter.offer(getPiece(last));
  if (usesWaiter)
    slots_[last].state.store(job_ + 3, std::memory_order_relaxed); // To the workers, it is done.
  const std::uint64_t job = job_ += 2;

  runPiece(0);
  if (const int core = waiter.getCore(); core != waiterCore_)
    waiterCore_.store(core, std::memory_order_relaxed);
  for (const Slot &slot : slots_)
    __builtin_prefetch(&slot);
  for (std::size_t slot = 1; slot < slots_.size(); ++slot)
    tryPiece(slot, job);
  if (offers && waiter.withdraw())
    runPiece(last);
  for (std::size_t slot = 1; slot < slots_.size(); ++slot)
    while (!poll([&] { return slots_[slot].state > job; })) {
    }
  while (offers && !poll([&] { return waiter.isPieceDone(); })) {
  }
  waiter.endJob();
  slots_[0].state.store(job + 1, std::memory_order_relaxed);
}

void WorkerPool::startWorkers(tbb::task_arena &arena, std::size_t endSlot) {
  for (std::size_t slot = 1; slot < endSlot; ++slot) {
    if (slots_[slot].hasWorker)
      continue;
    stopping_ = false;
    slots_[slot].hasWorker = true;
    ++unstarted_;
    arena.enqueue([pool = shared_from_this(), slot] { pool->work(slot); });
  }
}

bool WorkerPool::hasAllWorkers() const noexcept {
  return !stopping_ && std::all_of(slots_.begin() + 1, slots_.end(),
                                   [](const Slot &slot) { return slot.hasWorker.load(); });
}

void WorkerPool::stopWorkers() noexcept {
  stopping_ = true;
  noteRelease(this);
}

void WorkerPool::work(std::size_t slot) noexcept {
  --unstarted_;
  using Clock = std::chrono::steady_clock;
  Clock::time_point last = Clock::now();
  for (std::uint64_t job = 0; !stopping_;) {
    const bool isBesideWaiter = waiterCore_ >= 0 && waiterCore_ == slots_[slot].core;
    if (poll([&] { return job_ != job; }, isBesideWaiter ? spinsBesideWaiter : usualSpins)) {
      if (waiterHasLastPiece_ && slot + 1 == slots_.size())
        break;
      slots_[slot].core.store(sched_getcpu(), std::memory_order_relaxed);
      const std::uint64_t expected = job + 2;
      if (!tryPiece(slot, job = job_) || job != expected)
        leaveSharedCore(slot);
      for (std::size_t i = 1; i + 1 < slots_.size() && unstarted_ != 0; ++i)
        tryPiece(1 + (slot - 1 + i) % (slots_.size() - 1), job);
      last = Clock::now();
    } else if (const auto idle = Clock::now() - last;
               idle > idleTimeout && (idle > idleTimeoutDuringJob || slots_[0].state > job)) {
      break;
    }
  }
  slots_[slot].core = -1;
  slots_[slot].hasWorker = false;
  noteRelease(this);
}

/// Linux may wake two threads on one core while another is idle, and leave them there for many
/// milliseconds, in which each job takes twice as long. So a worker that was late looks for that.
void WorkerPool::leaveSharedCore(std::size_t slot) noexcept {
  cpu_set_t taken;
  CPU_ZERO(&taken);
  for (const Slot &other : slots_)
    if (const int core = other.core; core >= 0 && &other != &slots_[slot])
      CPU_SET(core, &taken);
  if (const int core = waiterCore_; core >= 0 && waiterHasLastPiece_)
    CPU_SET(core, &taken);
  const int own = slots_[slot].core;
  cpu_set_t allowed;
  if (own < 0 || !CPU_ISSET(own, &taken) || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t others;
  CPU_AND(&taken, &taken, &allowed);
  CPU_XOR(&others, &taken, &allowed);
  if (CPU_COUNT(&others) == 0 || sched_setaffinity(0, sizeof others, &others) != 0)
    return;
  slots_[slot].core = sched_getcpu();
  sched_setaffinity(0, sizeof allowed, &allowed); // It has moved, and need not be bound.
}

/// A job cannot end before a piece that has been taken does, so its fields stay as they are.
bool WorkerPool::tryPiece(std::size_t slot, std::uint64_t job) noexcept {
  std::atomic<std::uint64_t> &state = slots_[slot].state;
  if (std::uint64_t seen = state; seen >= job || !state.compare_exchange_strong(seen, job))
    return false;
  runPiece(slot);
  state.store(job + 1, std::memory_order_release);
  return true;
}

WaiterSlot::Piece WorkerPool::getPiece(std::size_t slot) const noexcept {
  const std::uint64_t share = count_ / slots_.size();
  const std::uint64_t rest = count_ % slots_.size();
  const std::uint64_t begin = slot * share + std::min<std::uint64_t>(slot, rest);
  return {function_, context_, begin, begin + share + (slot < rest)};
}

void WorkerPool::runPiece(std::size_t slot) const noexcept {
  if (const WaiterSlot::Piece piece = getPiece(slot); piece.begin != piece.end)
    function_(context_, piece.begin, piece.end);
}

} // namespace streamexecutor::host
