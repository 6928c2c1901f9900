// A library of the user's. Each entry point waits for its work, and drops every handle.
#include <streamexecutor/StreamExecutor.h>
#include <streamexecutor/interop/Memory.h>

namespace se = streamexecutor;

namespace {

se::Kernel<> createKernel(se::Device device, std::atomic<int> &destroyed) {
  const std::shared_ptr<void> state(nullptr, [&destroyed](void *) { ++destroyed; });
  return getOrDie(device.createKernel<se::Kernel<>>(
      se::MultiKernelLoaderSpec().addHostKernel("k", [state](const se::HostThread &) {})));
}

} // namespace

/// Counts in `destroyed` the one object that it makes. False if the work did not end as planned.
extern "C" [[gnu::visibility("default")]] bool useLibrary(se::Device device, int way,
                                                          std::atomic<int> &destroyed) {
  se::Stream stream = getOrDie(device.createStream());
  if (way == 0) {
    ++destroyed;
    return stream.thenCallback([] { return se::make_error("a"); }).reset() &&
           stream.thenCallback([] { return se::make_error("b"); }).blockHostUntilDone();
  }
  if (way == 1) {
    ++destroyed;
    const auto memory = getOrDie(stream.allocate<int>(1));
    return !!stream.setError(se::make_error("c")).thenFill(memory, 1).blockHostUntilDone();
  }
  if (way == 2)
    return !stream.thenLaunch(1, 1, createKernel(device, destroyed)).blockHostUntilDone();
  if (way == 3) {
    stream.thenLaunch(1, 1, createKernel(device, destroyed));
    return !stream.blockHostUntilDone();
  }
  const std::shared_ptr<int> owner(new int, [&destroyed](const int *value) {
    delete value;
    ++destroyed;
  });
  return !stream.thenFill(getOrDie(se::interop::wrapMemory(device, owner.get(), 1, owner)), 1)
              .blockHostUntilDone();
}
