#include "queue/Launch.h"

namespace streamexecutor::detail {
namespace {

/// SeLaunch::lengths, or nothing if no slice is empty or ends before its memory does.
std::vector<std::uint64_t> findShortSlices(const KernelImpl &kernel,
                                           const PackedKernelArgumentArrayBase &arguments,
                                           const ArgumentPart *parts) {
  std::vector<std::uint64_t> found;
  for (const std::uint32_t index : kernel.memoryParameters) {
    const std::size_t length = parts[index].length;
    if (length == 0 ||
        length < getAllocation(arguments, index)->bytes - arguments.getOffset(index)) {
      found.resize(arguments.getArgumentCount(), UINT64_MAX);
      found[index] = length;
    }
  }
  return found;
}

/// Calls `use(write)` for each memory argument that the kernel may write.
template <typename Use>
void forEachWrite(const KernelImpl &kernel, const PackedKernelArgumentArrayBase &arguments,
                  const ArgumentPart *parts, Use use) {
  for (const std::uint32_t index : kernel.writtenParameters)
    if (Allocation *memory = getAllocation(arguments, index))
      if (const Rows rows = memory->locate(getWrittenPart(arguments, parts, index));
          rows.rowBytes > 0)
        use(Write{memory, rows});
}

} // namespace

void refuseLaunch(StreamImpl &stream, const Error &error, const KernelImpl &kernel,
                  const PackedKernelArgumentArrayBase &arguments, const ArgumentPart *parts) {
  stream.fail(error);
  forEachWrite(kernel, arguments, parts, [&](const Write &write) {
    noteSkipped(stream, {&write, 1});
  });
}

void finishUnusualLaunch(StreamImpl &stream, const KernelImpl &kernel, SeStatus status,
                         const PackedKernelArgumentArrayBase &arguments,
                         const ArgumentPart *parts) noexcept {
  const Ticket ticket = stream.getSubmitted();
  if (status != SE_OK)
    stream.failAfter(launchFailure(kernel, status), ticket - 1);
  forEachWrite(kernel, arguments, parts, [&](const Write &write) {
    noteOutcome(stream, {&write, 1}, ticket);
  });
}

Error queueLaunch(StreamImpl &stream, const std::shared_ptr<const KernelImpl> &kernel,
                  const LaunchShape &asked, const PackedKernelArgumentArrayBase &arguments,
                  const ArgumentPart *parts) {
  if (Error error = checkLaunch(stream.device, *kernel, asked, arguments)) {
    refuseLaunch(stream, error, *kernel, arguments, parts);
    return error;
  }
  const BlockAndGrid shape = getShape(*kernel, asked);
  if (!shape.grid.X || !shape.grid.Y || !shape.grid.Z)
    return stream.addEmptyCall(describeLaunch(*kernel));
  for (const std::uint32_t index : kernel->memoryParameters)
    stream.submitter.prepare(*getAllocation(arguments, index));
  std::vector<std::uint64_t> shortSlices;
  if (parts && stream.device.info.sliceAlignment > 1)
    shortSlices = findShortSlices(*kernel, arguments, parts);
  if (shortSlices.empty() && stream.submitter.tryLaunch(stream, *kernel, shape, arguments, parts))
    return Error::success();
  std::vector<Allocation *> memory;
  for (const std::uint32_t index : kernel->memoryParameters)
    memory.push_back(getAllocation(arguments, index));
  SeLaunch launch = makeLaunch(*kernel, shape, arguments, sumSharedBytes(arguments));
  launch.lengths = shortSlices.empty() ? nullptr : shortSlices.data();
  std::vector<Write> writes;
  forEachWrite(*kernel, arguments, parts, [&](const Write &write) { writes.push_back(write); });
  stream.submitter.submit(LaunchOp(kernel, launch), {.memory = memory, .writes = writes});
  return Error::success();
}

} // namespace streamexecutor::detail
