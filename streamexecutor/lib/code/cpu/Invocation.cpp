#include "code/cpu/Invocation.h"

#include "code/SharedOverrun.h"
#include "code/cpu/Scratch.h"
#include <streamexecutor/kit/detail/Deadlock.h>

#include <alloca.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csetjmp>
#include <cstdio>
#include <span>
#include <utility>

namespace streamexecutor::detail {
namespace {

using compiler::Context;
using compiler::Group;
using compiler::laneCount;
using compiler::Layout;

/// For lanes that could meet if they ran apart. CUDA leaves some of these cases undefined.
constexpr const char *otherRouteAdvice =
    "; if the two are meant to meet, set SE_HOST_CXX=c++, which runs a thread at a time";

/// One call of runBlocks. It has nothing to destroy, since a failure leaves by longjmp.
class Run : Context, SeHostBlock {
public:
  Run(const Invocation &invocation, const compiler::Code &code, const void *const *addresses,
      Scratch scratch, std::uint64_t dynamicSharedBytes) noexcept
      : call_(invocation.call), code_(code), scratch_(scratch) {
    arguments = addresses;
    exports = invocation.exports;
    std::copy_n(call_.block, 3, blockDim);
    std::copy_n(call_.grid, 3, gridDim);
    sharedBytes = static_cast<std::uint32_t>(dynamicSharedBytes);
    fail = &reportFailure;
    overrun = &reportOverrun;
    wait = &waitOnFiber;
    chooseGroups = &chooseNextGroups;
    failToMeet = &reportMissedMeeting;
  }

  SeStatus runRows(std::uint64_t block, std::uint64_t count) noexcept {
    if (const SeStatus status = setjmp(exit_))
      return status;
    runRowsUntilFailure(block, count);
    return SE_OK;
  }

  /// HostScheduler.h describes this loop.
  SeStatus runThreads(std::uint64_t block, std::uint64_t count) noexcept {
    runThread = [](SeHostBlock *self, std::uint32_t thread) -> SeStatus {
      static_cast<Run *>(self)->callCode(thread);
      return SE_OK;
    };
    for (index = block; index < block + count; ++index) {
      moveTo(index);
      hasWaited_ = false;
      SeStatus status = runThreadsUntilWait();
      if (hasWaited_)
        status = call_.scheduler->finish(call_.scheduler, status);
      if (status != SE_OK)
        return status;
    }
    return SE_OK;
  }

private:
  static Run &from(Context *context) { return *static_cast<Run *>(context); }

  void callCode(std::uint32_t count) {
    code_.run(this, scratch_.shared, scratch_.privates, scratch_.frames, count);
  }

  void moveTo(std::uint64_t block) {
    const std::uint64_t row = block < gridDim[0] ? 0 : block / gridDim[0];
    const std::uint64_t plane = row < gridDim[1] ? 0 : row / gridDim[1];
    blockIdx[0] = static_cast<std::uint32_t>(block - row * gridDim[0]);
    blockIdx[1] = static_cast<std::uint32_t>(row - plane * gridDim[1]);
    blockIdx[2] = static_cast<std::uint32_t>(plane);
  }

  [[gnu::noinline]] void runRowsUntilFailure(std::uint64_t block, std::uint64_t count) {
    for (moveTo(block); count != 0; blockIdx[0] = 0) {
      const auto inRow =
          static_cast<std::uint32_t>(std::min<std::uint64_t>(count, gridDim[0] - blockIdx[0]));
      callCode(inRow);
      count -= inRow;
      if (++blockIdx[1] == gridDim[1])
        blockIdx[1] = 0, ++blockIdx[2];
    }
  }

  [[gnu::noinline]] SeStatus runThreadsUntilWait() noexcept {
    if (const SeStatus status = setjmp(exit_))
      return status;
    for (std::uint32_t thread = 0; thread < blockDim[0] * blockDim[1] * blockDim[2] && !hasWaited_;
         ++thread)
      callCode(thread);
    return SE_OK;
  }

  [[noreturn]] void quit(SeStatus status) {
    if (code_.layout == Layout::Thread && call_.scheduler)
      call_.scheduler->quit(call_.scheduler, status);
    std::longjmp(exit_, static_cast<int>(status));
  }

  static void reportFailure(Context *context, std::uint32_t thread, const char *file,
                            std::uint32_t line, const char *what, const char *detail) {
    Run &run = from(context);
    const auto &[width, height, depth] = run.blockDim;
    std::snprintf(run.call_.message, run.call_.messageCapacity,
                  "%s:%u: block (%u, %u, %u), thread (%u, %u, %u): %s%s", file, line,
                  run.blockIdx[0], run.blockIdx[1], run.blockIdx[2], thread % width,
                  thread / width % height, thread / width / height, what, detail);
    run.quit(SE_DEVICE_FAULT);
  }

  static void reportOverrun(Context *context, std::uint32_t thread, const char *file,
                            std::uint32_t line, std::int64_t byte) {
    reportFailure(context, thread, file, line, describeOverrun(byte, context->sharedBytes).data(),
                  "");
  }

  static std::uint64_t waitOnFiber(Context *context, std::uint32_t thread, std::uint32_t kind,
                                   std::uint32_t line, std::uint32_t mask, std::uint32_t sourceLane,
                                   std::uint64_t value) {
    Run &run = from(context);
    const SeHostScheduler *scheduler = run.call_.scheduler;
    if (!scheduler) [[unlikely]] {
      std::snprintf(run.call_.message, run.call_.messageCapacity,
                    "the kernel runs a thread at a time, and its threads wait for each other on "
                    "line %u; only the host platform can run that",
                    line);
      run.quit(SE_UNSUPPORTED);
    }
    SeHostWait request{kind, line, mask, sourceLane, value};
    run.hasWaited_ = true;
    if (const SeStatus status = scheduler->wait(scheduler, &run, thread, &request))
      run.quit(status);
    return request.value;
  }

  std::uint32_t getThread(const compiler::Wait &at) const {
    const std::uint32_t inRow = (blockDim[0] + laneCount - 1) / laneCount;
    return code_.layout == Layout::Rows
               ? at.warp / inRow * blockDim[0] + at.warp % inRow * laneCount + at.lane
               : at.warp * laneCount + at.lane;
  }

  [[noreturn]] void reportConflict(const compiler::Wait &a, const compiler::Wait &b,
                                   bool couldMeet) {
    const std::uint64_t block =
        (std::uint64_t{blockIdx[2]} * gridDim[1] + blockIdx[1]) * gridDim[0] + blockIdx[0];
    kit::reportDeadlock(call_, block, getThread(a), {a.kind, a.line, a.mask, 0, 0}, getThread(b),
                        {b.kind, b.line, b.mask, 0, 0}, couldMeet ? otherRouteAdvice : "");
    quit(SE_DEVICE_FAULT);
  }

  static void reportMissedMeeting(Context *context) {
    const compiler::Wait &a = context->first, &b = context->second;
    from(context).reportConflict(a, b, a.lane != b.lane && b.kind != SE_HOST_WAIT_BLOCK);
  }

  /// All groups are at barriers, which must be the same one as far as their lines tell.
  void checkBarriers(std::span<const Group> groups, const std::uint32_t *lines) {
    const auto toWait = [&](const Group &group) {
      return compiler::Wait{SE_HOST_WAIT_BLOCK, lines[group.state / 2], 0, group.warp,
                            static_cast<std::uint32_t>(std::countr_zero(group.lanes))};
    };
    const Group *withLine = nullptr;
    std::array<const Group *, laneCount> ofWarp{};
    for (const Group &group : groups) {
      if (group.state == 0)
        continue;
      const std::uint32_t line = lines[group.state / 2];
      if (line != 0 && withLine && line != lines[withLine->state / 2])
        reportConflict(toWait(*withLine), toWait(group), false);
      withLine = withLine || line == 0 ? withLine : &group;
      // Two groups of one warp would never be together again.
      if (code_.flags & compiler::SeesWarps)
        if (const Group *twin = std::exchange(ofWarp[group.warp], &group))
          reportConflict(toWait(*twin), toWait(group), lines[twin->state / 2] == line);
    }
  }

  static std::uint32_t chooseNextGroups(Context *context, const Group *first, std::uint32_t count,
                                        std::uint32_t current, const std::uint32_t *lines) {
    const std::span groups(first, count);
    std::uint32_t next = 0;
    for (const Group &group : groups) {
      if (group.state != 0 && group.state % 2 == current % 2)
        return group.state;
      next = next != 0 ? next : group.state;
    }
    from(context).checkBarriers(groups, lines);
    return next;
  }

  const SeHostCall &call_;
  const compiler::Code &code_;
  const Scratch scratch_;
  bool hasWaited_ = false;
  std::jmp_buf exit_;
};

std::optional<Scratch> getScratchFor(const Invocation &invocation, const compiler::Code &code,
                                     std::uint64_t dynamicSharedBytes) {
  const auto &[width, height, depth] = invocation.call.block;
  const std::uint32_t threads = width * height * depth;
  const std::uint32_t vectors = !(code.flags & compiler::HasBarriers) ? 1
                                : code.layout == Layout::Rows
                                    ? (width + laneCount - 1) / laneCount * height * depth
                                    : (threads + laneCount - 1) / laneCount;
  return getScratch(invocation.staticSharedBytes, dynamicSharedBytes, code.privateBytes * vectors,
                    code.frameBytes * (code.flags & compiler::MayFork ? threads : vectors));
}

} // namespace

SeStatus runBlocks(const Invocation &invocation, const compiler::Code &code, std::uint64_t first,
                   std::uint64_t count) noexcept {
  const SeHostCall &call = invocation.call;
  // Shared memory is an argument of the launch, but no parameter of the kernel.
  auto *addresses = static_cast<const void **>(alloca(call.argumentCount * sizeof(void *)));
  std::uint64_t dynamicSharedBytes = 0;
  for (std::uint32_t i = 0, used = 0; i < call.argumentCount; ++i) {
    if (call.kinds[i] != SE_ARGUMENT_SHARED)
      addresses[used++] = call.addresses[i];
    else
      dynamicSharedBytes = call.sizes[i];
  }
  const std::optional<Scratch> scratch = getScratchFor(invocation, code, dynamicSharedBytes);
  if (!scratch) [[unlikely]] {
    std::snprintf(call.message, call.messageCapacity,
                  "there is no room for a block's shared memory and local arrays");
    return SE_OUT_OF_MEMORY;
  }
  Run run(invocation, code, addresses, *scratch, dynamicSharedBytes);
  return code.layout == Layout::Thread ? run.runThreads(first, count) : run.runRows(first, count);
}

} // namespace streamexecutor::detail
