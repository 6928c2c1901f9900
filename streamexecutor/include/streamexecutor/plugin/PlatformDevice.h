/// \file
/// The classes that a C++ plugin derives from. plugin/Abi.h has each method's rules.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/plugin/Abi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// For writing a platform. See Plugin.h.
namespace streamexecutor::plugin {

/// What a device is and what it can do. The defaults suit a simple device.
struct DeviceDescription {
  std::string name;
  std::string driver;
  std::uint32_t kind = SE_DEVICE_OTHER;
  std::vector<std::string> formats; ///< Best first.
  std::uint64_t capabilities = 0;   ///< SE_CAN_...
  std::uint64_t totalMemoryBytes = 0;
  std::uint64_t maxAllocationBytes = 0; ///< Zero means all of the memory.
  std::uint64_t maxSharedBytes = std::uint64_t{48} << 10;
  std::uint64_t maxParameterBytes = 4096;
  std::uint32_t maxThreadsPerBlock = 1024;
  std::array<std::uint32_t, 3> maxBlock{1024, 1024, 64};
  std::array<std::uint32_t, 3> maxGrid{0x7fffffff, 65535, 65535};
  std::uint32_t computeUnits = 1;
  std::uint32_t warpSize = 1;
  std::uint32_t architectureMajor = 0;
  std::uint32_t architectureMinor = 0;
  std::uint32_t sliceAlignment = 0;
  std::uint32_t fillPatternSizes = 0;
  std::uint32_t maxStreamPriority = 0;
};

/// A parameter as the device code declares it. See SeParameter.
struct Parameter {
  std::uint16_t kind = SE_ARGUMENT_UNKNOWN;
  std::uint16_t typeClass = SE_TYPE_UNKNOWN;
  std::uint64_t typeBytes = 0;
  std::string typeName;
  std::uint16_t access = SE_ACCESS_UNKNOWN;
};

/// The base of every object that a plugin hands to the core.
class PlatformObject {
public:
  PlatformObject() = default;
  PlatformObject(const PlatformObject &) = delete;
  PlatformObject &operator=(const PlatformObject &) = delete;
  virtual ~PlatformObject() = default;
};

/// Derive your queue of work from this.
class PlatformStream : public PlatformObject {};
/// Derive your event from this.
class PlatformEvent : public PlatformObject {};
/// Derive your loaded code from this. It owns its kernels.
class PlatformModule : public PlatformObject {};
/// Derive your native graph from this.
class PlatformGraph : public PlatformObject {};
/// Keeps a stream waiting. Its destructor lets the stream go on.
class PlatformHold : public PlatformObject {};

/// A kernel, which its module owns. Fill in what is known of it.
class PlatformKernel : public PlatformObject {
public:
  SeKernelInfo info{};               ///< `size` and `parameterCount` are set for you.
  std::vector<Parameter> parameters; ///< Read if `info` has SE_KERNEL_HAS_SIGNATURE.
};

/// The kernel that a launch names, as the class that getKernel returned.
template <typename KernelT> KernelT &getLaunchedKernel(const SeLaunch &launch) {
  return static_cast<KernelT &>(*reinterpret_cast<PlatformKernel *>(launch.kernel));
}

/// A variable of a module.
struct Global {
  SeMemory *memory = nullptr;
  std::uint64_t bytes = 0;
};

/// An exported device function, which its module owns.
struct Function {
  std::uint64_t value = 0;
  std::vector<Parameter> signature; ///< The result, then the parameters.
};

/// A compiler's product.
struct Code {
  std::string format;
  std::string bytes;
};

/// A field to measure: a path such as "a.b", or none for the whole type.
struct FieldQuery {
  std::string_view type;
  std::string_view field;
};
/// Where the device's compiler puts that field.
struct FieldLayout {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

/// One device. It lives until the process ends.
class PlatformDevice : public PlatformObject {
public:
  /// \name Required
  /// @{

  /// Called once, when the device opens.
  virtual DeviceDescription getInfo() = 0;

  /// At least one byte, aligned to 256, usable at once on every stream. Any non-null handle will
  /// do.
  virtual Expected<SeMemory *> allocate(std::uint64_t bytes) = 0;
  /// No queued work names the memory.
  virtual void free(SeMemory *memory) = 0;

  /// A stream that is independent of every other.
  virtual Expected<std::unique_ptr<PlatformStream>> createStream(std::uint32_t priority) = 0;
  /// Its work is done.
  virtual void destroyStream(std::unique_ptr<PlatformStream> stream) { stream.reset(); }
  /// Waits for the work queued before this call, and gives its error.
  virtual Error blockHostUntilDone(PlatformStream &stream) = 0;

  /// Queues an upload. `source` is borrowed until it completes.
  virtual Error copyH2D(PlatformStream &stream, const void *source, SeMemory *destination,
                        std::uint64_t destinationOffset, std::uint64_t bytes) = 0;
  /// Queues a download. `destination` is borrowed until it completes.
  virtual Error copyD2H(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                        void *destination, std::uint64_t bytes) = 0;
  /// Queues a copy within this device. The two sides do not overlap.
  virtual Error copyD2D(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                        SeMemory *destination, std::uint64_t destinationOffset,
                        std::uint64_t bytes) = 0;

  /// Only `timed` events are given to getElapsed.
  virtual Expected<std::unique_ptr<PlatformEvent>> createEvent(bool timed) = 0;
  /// A record, and waits for it, may still be queued.
  virtual void destroyEvent(std::unique_ptr<PlatformEvent> event) { event.reset(); }
  /// Queues a record, also on a failed stream.
  virtual Error recordEvent(PlatformStream &stream, PlatformEvent &event) = 0;
  /// Queues a wait for the event's latest record.
  virtual Error waitEvent(PlatformStream &stream, PlatformEvent &event) = 0;
  /// Whether the latest record is done, or its error. Does not wait.
  virtual Expected<bool> queryEvent(PlatformEvent &event) = 0;

  /// Makes later work on this stream, and on no other, wait until the result is destroyed.
  virtual Expected<std::unique_ptr<PlatformHold>> holdStream(PlatformStream &stream) = 0;

  /// `code` is borrowed. Unsupported makes the core try the kernel's next image.
  virtual Expected<std::unique_ptr<PlatformModule>> loadModule(std::string_view format,
                                                               std::span<const std::byte> code) = 0;
  /// No launch of it is queued.
  virtual void unloadModule(std::unique_ptr<PlatformModule> module) { module.reset(); }
  /// The module owns the kernel. Called once for each name.
  virtual Expected<PlatformKernel *> getKernel(PlatformModule &module, std::string_view name) = 0;
  /// Queues a kernel, and copies every argument before it returns.
  virtual Error launch(PlatformStream &stream, const SeLaunch &launch) = 0;
  /// @}

  /// \name Optional: SeMemoryTable
  /// @{

  /// In bytes. Does not wait for work.
  virtual Expected<std::uint64_t> getFreeMemory() { return unsupported(); }
  /// The address that kernels see.
  virtual Expected<std::uint64_t> getAddress(SeMemory *) { return unsupported(); }
  /// Pinned host memory, aligned to 256 bytes.
  virtual Expected<void *> allocatePinned(std::uint64_t /*bytes*/) { return unsupported(); }
  /// Its copies are done.
  virtual void freePinned(void *) {}
  /// After Unsupported, the core uses the range unpinned.
  virtual Error registerPinned(void *, std::uint64_t /*bytes*/) { return unsupported(); }
  /// Undoes registerPinned.
  virtual void unregisterPinned(void *) {}
  /// Queues a fill, and copies the pattern before it returns.
  virtual Error fill(PlatformStream &, const SeFill &) { return unsupported(); }
  /// Queues a 2-D or 3-D copy. After Unsupported, the core copies row by row.
  virtual Error copyPitched(PlatformStream &, const SeCopy &) { return unsupported(); }
  /// @}

  /// \name Optional: SeStreamTable
  /// @{

  /// Forgets the error of a stream that has drained.
  virtual Error resetStream(PlatformStream &) { return Error::success(); }
  /// Waits for the latest record. After Unsupported, the core polls queryEvent.
  virtual Error blockOnEvent(PlatformEvent &) { return unsupported(); }
  /// The nanoseconds between two complete events.
  virtual Expected<std::int64_t> getElapsed(PlatformEvent & /*start*/, PlatformEvent & /*end*/) {
    return unsupported();
  }
  /// No stream will be held until the next holdStream.
  virtual void endHolds() {}
  /// The stream whose host function the calling thread is running, or null. It must be quick.
  virtual PlatformStream *getRunningStream() noexcept { return nullptr; }
  /// Lets a new stream hold launches back. `mode` is SE_BATCHING_AUTO or SE_BATCHING_ON.
  virtual Error setBatching(PlatformStream &, std::uint32_t /*mode*/) { return Error::success(); }
  /// Gives the driver the work queued before this call, and does not wait for it.
  virtual Error flushStream(PlatformStream &) { return Error::success(); }
  /// @}

  /// \name Optional: SeModuleTable
  /// @{

  /// How many such blocks one compute unit runs at once.
  virtual Expected<std::uint32_t> getOccupancy(PlatformKernel &, std::uint32_t /*threadsPerBlock*/,
                                               std::uint64_t /*sharedBytes*/) {
    return unsupported();
  }
  /// A variable, whose memory the module owns.
  virtual Expected<Global> getGlobal(PlatformModule &, std::string_view /*name*/) {
    return unsupported();
  }
  /// An exported function, which the module owns.
  virtual Expected<const Function *> getFunction(PlatformModule &, std::string_view /*name*/) {
    return unsupported();
  }
  /// @}

  /// \name Optional: SeCompilerTable
  /// @{

  /// Text that changes whenever the same source could give other code. It must be quick.
  virtual Expected<std::string> getCompilerIdentity(std::string_view /*language*/) {
    return unsupported();
  }
  /// The core caches the product across processes. CompileFailed has the compiler's log.
  virtual Expected<Code> compile(const SeSource &) { return unsupported(); }
  /// One layout for each query. CompileFailed if a field does not exist.
  virtual Expected<std::vector<FieldLayout>> measure(const SeSource &,
                                                     std::span<const FieldQuery>) {
    return unsupported();
  }
  /// Joins products of compile with SE_COMPILE_OBJECT.
  virtual Expected<Code> link(std::span<const std::string_view> /*objects*/) {
    return unsupported();
  }
  /// @}

  /// \name Optional: SeGraphTable
  /// @{

  /// Copies the nodes and their arguments. After Unsupported, the core replays them itself.
  virtual Expected<std::unique_ptr<PlatformGraph>>
  createGraph(std::span<const SeGraphNode *const>) {
    return unsupported();
  }
  /// The same nodes with new arguments, for later launches only.
  virtual Error updateGraph(PlatformGraph &, std::span<const SeGraphNode *const>) {
    return unsupported();
  }
  /// Queues a replay.
  virtual Error launchGraph(PlatformStream &, PlatformGraph &) { return unsupported(); }
  /// @}

  /// \name Optional: SeInteropTable. A stream or event is passed as its base class's pointer.
  /// @{

  /// The vendor's handle of that type, which stays the plugin's.
  virtual Expected<void *> getNative(std::string_view /*type*/, void * /*object*/) {
    return unsupported();
  }
  /// A stream or memory over a handle that stays the caller's.
  virtual Expected<void *> wrapNative(std::string_view /*type*/, void * /*native*/,
                                      std::uint64_t /*bytes*/) {
    return unsupported();
  }
  /// In place of free, for memory from wrapNative.
  virtual void unwrapMemory(SeMemory *) {}
  /// Opens a range on the calling thread, for the vendor's profiler.
  virtual void pushRange(const char * /*name*/) {}
  /// Closes the innermost one.
  virtual void popRange() {}
  /// @}

protected:
  /// What an optional method gives unless it is overridden.
  static Error unsupported() {
    return make_error(ErrorCode::Unsupported, "this platform does not offer that");
  }
};

/// A family of devices. It is default-constructed when the plugin is loaded, and never destroyed.
class Platform : public PlatformObject {
public:
  /// Redeclare this as your own `final` device class, and no call to it is virtual.
  using DeviceType = PlatformDevice;

  /// Lower-case letters, digits, '_' and '-', as in the file's name.
  virtual std::string getName() = 0;
  /// Starts the driver and counts its devices. Fails with Unavailable if there are none.
  virtual Expected<std::uint32_t> initialize() = 0;
  /// Not called again for an index once it has succeeded.
  virtual Expected<std::unique_ptr<PlatformDevice>> openDevice(std::uint32_t index) = 0;
};

} // namespace streamexecutor::plugin
