#include "queue/Launch.h"

namespace streamexecutor::detail {
namespace {

/// SeLaunch::lengths, or nothing if no slice is empty or ends before its memory does.
std::vector<std::uint64_t> findShortSlices(const KernelImpl &kernel,
                                           const PackedKernelArgumentArrayBase &arguments,
                                           const std::size_t *lengths) {
  std::vector<std::uint64_t> found;
  for (const std::uint32_t index : kernel.memoryParameters) {
    const Allocation *const memory = getAllocation(arguments, index);
    if (lengths && memory &&
        (lengths[index] == 0 || lengths[index] < memory->bytes - arguments.getOffset(index))) {
      found.resize(arguments.getArgumentCount(), UINT64_MAX);
      found[index] = lengths[index];
    }
  }
  return found;
}

} // namespace

Error queueLaunch(StreamImpl &stream, const std::shared_ptr<const KernelImpl> &kernel,
                  const LaunchShape &asked, const PackedKernelArgumentArrayBase &arguments,
                  const std::size_t *lengths) {
  if (Error error = checkLaunch(stream.device, *kernel, asked, arguments))
    return error;
  const BlockAndGrid shape = getShape(*kernel, asked);
  if (!shape.grid.X || !shape.grid.Y || !shape.grid.Z)
    return stream.addEmptyCall(describeLaunch(*kernel));
  for (const std::uint32_t index : kernel->memoryParameters)
    stream.submitter.prepare(*getAllocation(arguments, index));
  const std::vector<std::uint64_t> shortSlices = findShortSlices(*kernel, arguments, lengths);
  if (shortSlices.empty() && stream.submitter.tryLaunch(stream, *kernel, shape, arguments))
    return Error::success();
  std::vector<Allocation *> memory;
  for (const std::uint32_t index : kernel->memoryParameters)
    memory.push_back(getAllocation(arguments, index));
  SeLaunch launch = makeLaunch(*kernel, shape, arguments, sumSharedBytes(arguments));
  launch.lengths = shortSlices.empty() ? nullptr : shortSlices.data();
  stream.submitter.submit(LaunchOp(kernel, launch), {memory});
  return Error::success();
}

} // namespace streamexecutor::detail
