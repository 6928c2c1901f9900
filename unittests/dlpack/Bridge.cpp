// What exchange_test.py calls through ctypes. It holds one array of floats at a time.
#include <streamexecutor/Array.h>
#include <streamexecutor/interop/DLPack.h>

#include <future>
#include <numeric>

namespace se = streamexecutor;
namespace dlpack = se::interop::dlpack;

namespace {

se::Stream stream;
se::DeviceArray<float> held;

/// Null on success.
const char *toMessage(const se::Error &error) {
  static std::string message;
  message = error.getMessage();
  return error ? message.c_str() : nullptr;
}

const char *hold(se::Expected<se::DeviceArray<float>> array) {
  if (array)
    held = *array;
  return toMessage(array.takeError());
}

} // namespace

extern "C" {

SE_API void openDevice(const char *name) {
  stream = getOrDie(getOrDie(se::PlatformManager::getDevice(name)).createStream());
}
SE_API void *getCudaStream() { return getOrDie(se::interop::cuda::getStream(stream)); }
SE_API std::size_t getBytesInUse() { return stream.getDevice().getStats().bytesInUse; }
SE_API std::size_t getBytesCopied() {
  const se::DeviceStats stats = stream.getDevice().getStats();
  return stats.bytesH2D + stats.bytesD2H;
}

SE_API const char *holdCounting(std::size_t count) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 0.0f);
  return hold(se::DeviceArray<float>::fromHost(stream, values));
}
SE_API const char *holdImport(DLManagedTensor *tensor) {
  return hold(dlpack::importArray<float>(stream, tensor));
}
SE_API DLManagedTensor *exportFrom(std::size_t start) {
  return getOrDie(dlpack::exportArray(held.slice(start)));
}
SE_API void dropHeld() { held = se::DeviceArray<float>(); }
SE_API void releaseDropped() { dieIfError(stream.getDevice().trimMemory()); }

/// Imports and drops a tensor, and calls trimMemory once its deleter has started on another thread.
/// Called with the GIL held, that deleter cannot finish.
SE_API const char *trimDuringRelease(DLManagedTensor *tensor) {
  static std::promise<void> started;
  static const auto deleter = tensor->deleter;
  tensor->deleter = [](DLManagedTensor *self) {
    started.set_value();
    deleter(self);
  };
  std::promise<void> dropped;
  stream.thenCallback([gate = dropped.get_future()] { gate.wait(); });
  getOrDie(dlpack::importArray<float>(stream, tensor)) *= 2.0f;
  dropped.set_value();
  started.get_future().wait();
  return toMessage(stream.getDevice().trimMemory());
}

#ifdef DLPACK_MAJOR_VERSION
SE_API const char *holdVersionedImport(DLManagedTensorVersioned *tensor) {
  return hold(dlpack::importArray<float>(stream, tensor));
}
SE_API DLManagedTensorVersioned *exportVersionedFrom(std::size_t start) {
  return getOrDie(dlpack::exportVersioned(held.slice(start)));
}
#endif

SE_API void queueScaling(float factor) { held *= factor; }
SE_API float getSum() { return getOrDie(sum(held)); }
}
