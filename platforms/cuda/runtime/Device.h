/// \file
/// One NVIDIA GPU, used through its primary context. Each group of methods is defined in the file
/// that is named above it.
#pragma once

#include "cuda/compiler/Compiler.h"
#include "cuda/runtime/Holds.h"
#include "cuda/runtime/Stream.h"

#include <streamexecutor/plugin/PlatformDevice.h>

#include <atomic>

namespace streamexecutor::cuda {

class Device final : public plugin::PlatformDevice {
public:
  static Expected<std::unique_ptr<plugin::PlatformDevice>> open(int ordinal);
  plugin::DeviceDescription getInfo() override { return description_; }

  Expected<std::string> getCompilerIdentity(std::string_view) override {
    return compiler_.getIdentity();
  }
  Expected<plugin::Code> compile(const SeSource &source) override {
    return compiler_.compile(source);
  }
  Expected<std::vector<plugin::FieldLayout>>
  measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) override {
    return compiler_.measure(source, queries);
  }
  Expected<plugin::Code> link(std::span<const std::string_view> objects) override {
    return compiler_.link(objects);
  }

  // Memory.cpp
  Expected<SeMemory *> allocate(std::uint64_t bytes) override;
  void free(SeMemory *memory) override;
  Expected<std::uint64_t> getFreeMemory() override;
  Expected<std::uint64_t> getAddress(SeMemory *memory) override;
  Expected<void *> allocatePinned(std::uint64_t bytes) override;
  void freePinned(void *pointer) override;
  Error registerPinned(void *pointer, std::uint64_t bytes) override;
  void unregisterPinned(void *pointer) override;
  Error copyH2D(plugin::PlatformStream &stream, const void *source, SeMemory *destination,
                std::uint64_t destinationOffset, std::uint64_t bytes) override;
  Error copyD2H(plugin::PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                void *destination, std::uint64_t bytes) override;
  Error copyD2D(plugin::PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                SeMemory *destination, std::uint64_t destinationOffset,
                std::uint64_t bytes) override;
  Error copyPitched(plugin::PlatformStream &stream, const SeCopy &copy) override;
  Error fill(plugin::PlatformStream &stream, const SeFill &fill) override;

  // Stream.cpp
  Expected<std::unique_ptr<plugin::PlatformStream>> createStream(std::uint32_t priority) override;
  Error setBatching(plugin::PlatformStream &stream, std::uint32_t mode) override;
  Error flushStream(plugin::PlatformStream &stream) override;
  Error blockHostUntilDone(plugin::PlatformStream &stream) override;
  Error resetStream(plugin::PlatformStream &stream) override;
  Expected<std::unique_ptr<plugin::PlatformHold>>
  holdStream(plugin::PlatformStream &stream) override;

  // Event.cpp
  Expected<std::unique_ptr<plugin::PlatformEvent>> createEvent(bool timed) override;
  Error recordEvent(plugin::PlatformStream &stream, plugin::PlatformEvent &event) override;
  Error waitEvent(plugin::PlatformStream &stream, plugin::PlatformEvent &event) override;
  Expected<bool> queryEvent(plugin::PlatformEvent &event) override;
  Error blockOnEvent(plugin::PlatformEvent &event) override;
  Expected<std::int64_t> getElapsed(plugin::PlatformEvent &start,
                                    plugin::PlatformEvent &end) override;

  // Module.cpp
  Expected<std::unique_ptr<plugin::PlatformModule>>
  loadModule(std::string_view format, std::span<const std::byte> code) override;
  void unloadModule(std::unique_ptr<plugin::PlatformModule> module) override;
  Expected<plugin::PlatformKernel *> getKernel(plugin::PlatformModule &module,
                                               std::string_view name) override;
  Expected<plugin::Global> getGlobal(plugin::PlatformModule &module,
                                     std::string_view name) override;
  Expected<const plugin::Function *> getFunction(plugin::PlatformModule &module,
                                                 std::string_view name) override;

  // Launch.cpp
  Error launch(plugin::PlatformStream &stream, const SeLaunch &launch) override;
  Expected<std::uint32_t> getOccupancy(plugin::PlatformKernel &kernel,
                                       std::uint32_t threadsPerBlock,
                                       std::uint64_t sharedBytes) override;

  // Graph.cpp
  Expected<std::unique_ptr<plugin::PlatformGraph>>
  createGraph(std::span<const SeGraphNode *const> nodes) override;
  Error updateGraph(plugin::PlatformGraph &graph,
                    std::span<const SeGraphNode *const> nodes) override;
  Error launchGraph(plugin::PlatformStream &stream, plugin::PlatformGraph &graph) override;

  // Interop.cpp
  Expected<void *> getNative(std::string_view type, void *object) override;
  Expected<void *> wrapNative(std::string_view type, void *native, std::uint64_t bytes) override;
  void pushRange(const char *name) override;
  void popRange() override;

private:
  Device(CUdevice device, CUcontext context, plugin::DeviceDescription description, Toolkit toolkit,
         StreamOwner ownStream)
      : device_(device), context_(context), description_(std::move(description)),
        compiler_(std::move(toolkit), getArchitecture()), ownStream_(std::move(ownStream)) {}

  unsigned getArchitecture() const {
    return description_.architectureMajor * 10 + description_.architectureMinor;
  }
  /// For work that is never held: calls `submit(CUstream)` in the context, behind all that is.
  Error queue(plugin::PlatformStream &stream, auto submit) {
    if (!getBatcher(stream).makeWay())
      return Error::success(); // The next wait reports why it was skipped.
    const ContextScope scope(context_);
    return submit(getHandle(stream));
  }
  WordKernels *findWordKernels(plugin::PlatformStream &stream, const SeMemory *destination,
                               CUdeviceptr addressBits, std::uint64_t bytes);
  Error launchDirectly(CUstream stream, const SeLaunch &launch);
  [[gnu::noinline]] Error launchInContext(CUstream stream, const SeLaunch &launch, bool wasRefused);
  Error explainLaunchFailure(CUresult result, const SeLaunch &launch);
  Expected<void *> findNative(std::string_view type, void *object) const;
  Expected<void *> wrapStream(CUstream stream);
  Expected<void *> wrapMemory(void *pointer, std::uint64_t bytes);

  const CUdevice device_;
  const CUcontext context_;
  const plugin::DeviceDescription description_;
  const Compiler compiler_;
  const StreamOwner ownStream_; ///< For reading from modules.
  /// Set once the driver has refused a launch because our context was not current.
  std::atomic<bool> launchNeedsContext_ = false;
  Holds holds_;
  DeviceBatching batching_{context_, holds_};
};

} // namespace streamexecutor::cuda
