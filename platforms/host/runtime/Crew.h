#pragma once

#include "host/Limits.h"
#include "host/runtime/Parallel.h"

#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <memory>
#include <vector>

namespace streamexecutor::host {

/// Runs one thread's brief jobs on all cores.
///
/// Handing out tasks takes oneTBB as long as such a job lasts. So each core gets one task, a
/// helper, that stays for as long as jobs keep coming and always takes the same piece. Those who
/// are there do the pieces of helpers that are late, so a job never waits for one to arrive.
class Crew : public std::enable_shared_from_this<Crew> {
public:
  explicit Crew(unsigned size) : seats_(size) {}
  Crew(const Crew &) = delete;
  Crew &operator=(const Crew &) = delete;
  ~Crew();

  /// Only the owner calls these.
  void run(tbb::task_arena &arena, std::uint64_t count, RangeFunction function,
           const void *context);
  /// Gives the helpers' threads back to oneTBB without delay.
  void dismiss() noexcept;

private:
  struct alignas(cacheLineBytes) Seat {
    /// A job's number once its piece is taken, and one more once that is done. The owner's,
    /// which is the first, follows the whole job.
    std::atomic<std::uint64_t> state{0};
    std::atomic<bool> hasHelper{false};
    std::atomic<int> core{-1}; ///< Where its thread last ran.
  };

  void help(std::size_t seat) noexcept;
  void leaveSharedCore(std::size_t seat) noexcept;
  /// False if someone else has taken the piece.
  bool tryPiece(std::size_t seat, std::uint64_t job) noexcept;
  void runPiece(std::size_t seat) const noexcept;

  std::vector<Seat> seats_;
  /// Goes up by two for each job, after the fields below it are written.
  alignas(cacheLineBytes) std::atomic<std::uint64_t> job_{0};
  std::atomic<bool> dismissed_{false};
  std::atomic<unsigned> awaited_{0}; ///< Helpers that have yet to arrive.
  std::uint64_t count_ = 0;
  RangeFunction function_ = nullptr;
  const void *context_ = nullptr;
};

} // namespace streamexecutor::host
