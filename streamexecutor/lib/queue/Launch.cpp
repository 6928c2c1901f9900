#include "queue/Launch.h"

namespace streamexecutor::detail {

Error queueLaunch(StreamImpl &stream, const std::shared_ptr<const KernelImpl> &kernel,
                  const LaunchShape &asked, const PackedKernelArgumentArrayBase &arguments) {
  if (Error error = checkLaunch(stream.device, *kernel, asked, arguments))
    return error;
  const BlockAndGrid shape = getShape(*kernel, asked);
  if (!shape.grid.X || !shape.grid.Y || !shape.grid.Z)
    return stream.addEmptyCall(describeLaunch(*kernel));
  for (const std::uint32_t index : kernel->memoryParameters)
    stream.submitter.prepare(*getAllocation(arguments, index));
  if (stream.submitter.tryLaunch(stream, *kernel, shape, arguments))
    return Error::success();
  std::vector<Allocation *> memory;
  for (const std::uint32_t index : kernel->memoryParameters)
    memory.push_back(getAllocation(arguments, index));
  const SeLaunch launch = makeLaunch(*kernel, shape, arguments, sumSharedBytes(arguments));
  stream.submitter.submit(LaunchOp(kernel, launch), {memory});
  return Error::success();
}

} // namespace streamexecutor::detail
