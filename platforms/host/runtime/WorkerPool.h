#pragma once

#include "host/runtime/Limits.h"
#include "host/runtime/Parallel.h"
#include "host/runtime/WaiterSlot.h"

#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <memory>
#include <vector>

namespace streamexecutor::host {

/// Runs one stream's brief jobs on all cores.
///
/// Handing out tasks takes oneTBB as long as such a job lasts. So each core gets one task, a
/// worker, that runs for as long as jobs keep coming and always takes the same piece. Running
/// workers also take the pieces of those that have not started, so a job never waits for a thread.
/// The last worker leaves when a thread that waits for the stream can take its piece.
class WorkerPool : public std::enable_shared_from_this<WorkerPool> {
public:
  explicit WorkerPool(unsigned size) : slots_(size) {}
  WorkerPool(const WorkerPool &) = delete;
  WorkerPool &operator=(const WorkerPool &) = delete;
  ~WorkerPool();

  /// Only the owner, which is the thread that runs the stream's commands, calls these.
  void run(tbb::task_arena &arena, WaiterSlot &waiter, Split split, std::uint64_t count,
           RangeFunction function, const void *context);
  bool hasAllWorkers() const noexcept;
  /// Gives the workers' threads back to oneTBB without delay.
  void stopWorkers() noexcept;

private:
  struct alignas(cacheLineBytes) Slot {
    /// A job's number once its piece is taken, and one more once that is done. The owner's,
    /// which is the first, follows the whole job.
    std::atomic<std::uint64_t> state{0};
    std::atomic<bool> hasWorker{false};
    std::atomic<int> core{-1}; ///< Where its thread last ran.
  };

  void startWorkers(tbb::task_arena &arena, std::size_t endSlot);
  void work(std::size_t slot) noexcept;
  void leaveSharedCore(std::size_t slot) noexcept;
  /// False if someone else has taken the piece.
  bool tryPiece(std::size_t slot, std::uint64_t job) noexcept;
  WaiterSlot::Piece getPiece(std::size_t slot) const noexcept;
  void runPiece(std::size_t slot) const noexcept;

  std::vector<Slot> slots_;
  /// Goes up by two for each job, after the fields below it are written.
  alignas(cacheLineBytes) std::atomic<std::uint64_t> job_{0};
  std::atomic<bool> stopping_{false};
  std::atomic<bool> waiterHasLastPiece_{false};
  std::atomic<int> waiterCore_{-1};    ///< Where the owner last saw a waiter.
  std::atomic<unsigned> unstarted_{0}; ///< Workers that are queued in oneTBB.
  std::uint64_t count_ = 0;
  RangeFunction function_ = nullptr;
  const void *context_ = nullptr;
};

} // namespace streamexecutor::host
