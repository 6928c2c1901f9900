/// \file
/// The CPU as the core sees it. Work becomes commands on a stream's queue.
#pragma once

#include "host/compiler/SystemCompiler.h"
#include "host/runtime/Copy.h"
#include "host/runtime/Event.h"
#include "host/runtime/Graph.h"
#include "host/runtime/Launch.h"
#include "host/runtime/Memory.h"
#include "host/runtime/Module.h"
#include "host/runtime/Parallel.h"
#include "host/runtime/SpareStreams.h"
#include <streamexecutor/kit/Machine.h>

#include <fmt/format.h>

namespace streamexecutor::host {

using namespace plugin;

inline Stream &of(PlatformStream &stream) { return static_cast<Stream &>(stream); }
inline Event &of(PlatformEvent &event) { return static_cast<Event &>(event); }
inline Module &of(PlatformModule &module) { return static_cast<Module &>(module); }
inline Graph &of(PlatformGraph &graph) { return static_cast<Graph &>(graph); }

inline std::byte *getPointer(SeMemory *memory, std::uint64_t offset) {
  return reinterpret_cast<std::byte *>(memory) + offset;
}

/// The compiler is looked for each time, since a program may run without one until it needs it.
template <typename Use> std::invoke_result_t<Use, const SystemCompiler &> withCompiler(Use use) {
  const Expected<SystemCompiler> compiler = SystemCompiler::find();
  if (!compiler)
    return compiler.takeError();
  return use(*compiler);
}

class Device final : public PlatformDevice {
public:
  DeviceDescription getInfo() override {
    DeviceDescription info;
    info.name = kit::getProcessorField("model name");
    if (info.name.empty())
      info.name = "CPU";
    info.driver = "oneTBB and Boost.Context";
    info.kind = SE_DEVICE_CPU;
    info.formats = {"host-function", "cuda-c++"};
    info.capabilities = SE_CAN_GIVE_ADDRESSES | SE_CAN_COPY_PITCHED | SE_CAN_TIME_EVENTS |
                        SE_CAN_BUILD_GRAPHS | SE_CAN_USE_DOUBLE | SE_CAN_SYNC_THREADS |
                        SE_CAN_SHARE_HOST_MEMORY | SE_CAN_COMPILE | SE_CAN_LINK |
                        SE_CAN_GIVE_GLOBALS | SE_CAN_GIVE_FUNCTIONS | SE_CAN_COMPILE_AS_FALLBACK;
    info.totalMemoryBytes = allocator_.getTotalBytes();
    info.maxSharedBytes = maxSharedBytes;
    info.maxParameterBytes = maxParameterBytes;
    info.maxThreadsPerBlock = maxThreadsPerBlock;
    info.computeUnits = getCoreCount();
    info.warpSize = warpSize;
    info.fillPatternSizes = 2 * maxFillPatternBytes - 1;
    return info;
  }

  Expected<SeMemory *> allocate(std::uint64_t bytes) override {
    Expected<void *> memory = allocator_.allocate(bytes);
    if (!memory)
      return memory.takeError();
    return static_cast<SeMemory *>(*memory);
  }
  void free(SeMemory *memory) override { allocator_.free(memory); }
  Expected<std::uint64_t> getFreeMemory() override { return allocator_.getFreeBytes(); }
  Expected<std::uint64_t> getAddress(SeMemory *memory) override {
    return reinterpret_cast<std::uintptr_t>(memory);
  }

  Expected<std::unique_ptr<PlatformStream>> createStream(std::uint32_t) override {
    return spareStreams_.take();
  }
  void destroyStream(std::unique_ptr<PlatformStream> stream) override {
    spareStreams_.giveBack(std::unique_ptr<Stream>(&of(*stream.release())));
  }
  plugin::PlatformStream *getRunningStream() noexcept override { return host::getRunningStream(); }
  Error blockHostUntilDone(PlatformStream &stream) override { return of(stream).getEnd().wait(); }
  Error resetStream(PlatformStream &stream) override {
    of(stream).reset();
    return Error::success();
  }
  Expected<std::unique_ptr<PlatformHold>> holdStream(PlatformStream &stream) override {
    auto hold = std::make_unique<Hold>();
    if (Error error = of(stream).enqueue<WaitCommand>(hold->getRelease()))
      return error;
    return hold;
  }

  Error copyH2D(PlatformStream &stream, const void *source, SeMemory *destination,
                std::uint64_t destinationOffset, std::uint64_t bytes) override {
    return of(stream).enqueue<CopyCommand>(source, getPointer(destination, destinationOffset),
                                           bytes);
  }
  Error copyD2H(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                void *destination, std::uint64_t bytes) override {
    return of(stream).enqueue<CopyCommand>(getPointer(source, sourceOffset), destination, bytes);
  }
  Error copyD2D(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                SeMemory *destination, std::uint64_t destinationOffset,
                std::uint64_t bytes) override {
    return copyH2D(stream, getPointer(source, sourceOffset), destination, destinationOffset, bytes);
  }
  Error copyPitched(PlatformStream &stream, const SeCopy &copy) override {
    return of(stream).enqueue<CopyCommand>(copy);
  }
  Error fill(PlatformStream &stream, const SeFill &fill) override {
    return of(stream).enqueue<FillCommand>(fill);
  }

  Expected<std::unique_ptr<PlatformEvent>> createEvent(bool timed) override {
    return std::make_unique<Event>(timed);
  }
  Error recordEvent(PlatformStream &stream, PlatformEvent &event) override {
    return of(event).record(of(stream));
  }
  Error waitEvent(PlatformStream &stream, PlatformEvent &event) override {
    return of(stream).enqueue<WaitCommand>(of(event).getPoint());
  }
  Expected<bool> queryEvent(PlatformEvent &event) override {
    if (!of(event).getPoint().isReached())
      return false;
    if (Error error = blockOnEvent(event))
      return error;
    return true;
  }
  Error blockOnEvent(PlatformEvent &event) override { return of(event).getPoint().wait(); }
  Expected<std::int64_t> getElapsed(PlatformEvent &start, PlatformEvent &end) override {
    return std::chrono::nanoseconds(of(end).getTime() - of(start).getTime()).count();
  }

  Expected<std::unique_ptr<PlatformModule>> loadModule(std::string_view format,
                                                       std::span<const std::byte> code) override {
    if (format == "host-function")
      return loadHostFunction(code);
    if (format == moduleFormat)
      return loadCompiledModule(code);
    return make_error(ErrorCode::Unsupported,
                      fmt::format("the host cannot load the format '{}'", format));
  }
  Expected<PlatformKernel *> getKernel(PlatformModule &module, std::string_view name) override {
    return of(module).getKernel(name);
  }
  Expected<Global> getGlobal(PlatformModule &module, std::string_view name) override {
    return of(module).getGlobal(name);
  }
  Expected<const Function *> getFunction(PlatformModule &module, std::string_view name) override {
    return of(module).getFunction(name);
  }
  Error launch(PlatformStream &stream, const SeLaunch &launch) override {
    return of(stream).enqueue<LaunchCommand>(launch);
  }

  Expected<std::string> getCompilerIdentity(std::string_view) override {
    return withCompiler(
        [](const SystemCompiler &c) -> Expected<std::string> { return c.getIdentity(); });
  }
  Expected<Code> compile(const SeSource &source) override {
    return withCompiler([&](const SystemCompiler &c) { return c.compile(source); });
  }
  Expected<std::vector<FieldLayout>> measure(const SeSource &source,
                                             std::span<const FieldQuery> queries) override {
    return withCompiler([&](const SystemCompiler &c) { return c.measure(source, queries); });
  }
  Expected<Code> link(std::span<const std::string_view> objects) override {
    return withCompiler([&](const SystemCompiler &c) { return c.link(objects); });
  }

  Expected<std::unique_ptr<PlatformGraph>>
  createGraph(std::span<const SeGraphNode *const> nodes) override {
    auto graph = std::make_unique<Graph>();
    graph->setNodes(nodes);
    return graph;
  }
  Error updateGraph(PlatformGraph &graph, std::span<const SeGraphNode *const> nodes) override {
    of(graph).setNodes(nodes);
    return Error::success();
  }
  Error launchGraph(PlatformStream &stream, PlatformGraph &graph) override {
    return of(graph).launch(of(stream));
  }

private:
  Allocator allocator_;
  SpareStreams spareStreams_;
};

} // namespace streamexecutor::host
