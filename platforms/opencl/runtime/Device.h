/// \file
/// An OpenCL device as the core sees it. Each group of methods is defined in the file it names.
#pragma once

#include "opencl/runtime/Context.h"
#include "opencl/runtime/Flusher.h"
#include "opencl/runtime/LastBuild.h"
#include "opencl/runtime/Memory.h"
#include "opencl/runtime/QueuePool.h"

#include <map>

namespace streamexecutor::opencl {

using plugin::PlatformEvent;
using plugin::PlatformModule;
using plugin::PlatformStream;

class Device final : public plugin::PlatformDevice {
public:
  Device(std::unique_ptr<const Context> context, Owned<cl_command_queue> serviceQueue)
      : context_(std::move(context)), serviceQueue_(std::move(serviceQueue)) {}

  // Device.cpp
  plugin::DeviceDescription getInfo() override;

  // Memory.cpp
  Expected<SeMemory *> allocate(std::uint64_t bytes) override;
  void free(SeMemory *memory) override;
  Expected<std::uint64_t> getAddress(SeMemory *memory) override;
  Expected<void *> allocatePinned(std::uint64_t bytes) override;
  void freePinned(void *pointer) override;

  // Copy.cpp
  Error copyH2D(PlatformStream &stream, const void *source, SeMemory *destination,
                std::uint64_t destinationOffset, std::uint64_t bytes) override;
  Error copyD2H(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                void *destination, std::uint64_t bytes) override;
  Error copyD2D(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                SeMemory *destination, std::uint64_t destinationOffset,
                std::uint64_t bytes) override;
  Error copyPitched(PlatformStream &stream, const SeCopy &copy) override;
  Error fill(PlatformStream &stream, const SeFill &fill) override;

  // Stream.cpp
  Expected<std::unique_ptr<PlatformStream>> createStream(std::uint32_t priority) override;
  Error flushStream(PlatformStream &stream) override;
  Error blockHostUntilDone(PlatformStream &stream) override;
  Expected<std::unique_ptr<plugin::PlatformHold>> holdStream(PlatformStream &stream) override;
  void endHolds() override { context_->isAnyHeld = false; }

  // Event.cpp
  Expected<std::unique_ptr<PlatformEvent>> createEvent(bool timed) override;
  Error recordEvent(PlatformStream &stream, PlatformEvent &event) override;
  Error waitEvent(PlatformStream &stream, PlatformEvent &event) override;
  Expected<bool> queryEvent(PlatformEvent &event) override;
  Error blockOnEvent(PlatformEvent &event) override;
  Expected<std::int64_t> getElapsed(PlatformEvent &start, PlatformEvent &end) override;

  // Module.cpp
  Expected<std::unique_ptr<PlatformModule>> loadModule(std::string_view format,
                                                       std::span<const std::byte> code) override;
  void unloadModule(std::unique_ptr<PlatformModule> module) override;
  Expected<plugin::PlatformKernel *> getKernel(PlatformModule &module,
                                               std::string_view name) override;
  Expected<const plugin::Function *> getFunction(PlatformModule &module,
                                                 std::string_view name) override;

  // compiler/Compiler.cpp
  Expected<std::string> getCompilerIdentity(std::string_view language) override;
  Expected<plugin::Code> compile(const SeSource &source) override;
  Expected<std::vector<plugin::FieldLayout>>
  measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) override;
  Expected<plugin::Code> link(std::span<const std::string_view> objects) override;

  // Launch.cpp
  Error launch(PlatformStream &stream, const SeLaunch &launch) override;

  // Interop.cpp
  Expected<void *> getNative(std::string_view type, void *object) override;
  Expected<void *> wrapNative(std::string_view type, void *native, std::uint64_t bytes) override;
  void unwrapMemory(SeMemory *memory) override { free(memory); }

private:
  Expected<SvmStorage> allocateUsableSvm(std::size_t bytes) const;
  Expected<Owned<cl_mem>> allocateUsableBuffer(std::size_t bytes) const;

  const std::unique_ptr<const Context> context_;
  /// For commands that belong to no stream. Nothing on it ever waits for one.
  const Owned<cl_command_queue> serviceQueue_;
  Flusher flusher_;
  QueuePool queues_{*context_, 0};
  QueuePool clockQueues_{*context_, CL_QUEUE_PROFILING_ENABLE};
  Slabs slabs_{[this](std::size_t bytes) { return allocateUsableSvm(bytes); }};
  ReachableMemory reachable_{*context_};
  LastBuild lastBuild_;
  std::mutex pinnedMutex_;
  std::map<void *, Owned<cl_mem>> pinned_; ///< Mapped buffers, by their host address.
};

} // namespace streamexecutor::opencl
