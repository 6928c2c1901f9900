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
};

/// The base of every object that a plugin hands to the core.
class PlatformObject {
public:
  PlatformObject() = default;
  PlatformObject(const PlatformObject &) = delete;
  PlatformObject &operator=(const PlatformObject &) = delete;
  virtual ~PlatformObject() = default;
};

class PlatformStream : public PlatformObject {};
class PlatformEvent : public PlatformObject {};
class PlatformModule : public PlatformObject {};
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

/// A field to measure, and where it was found.
struct FieldQuery {
  std::string_view type;
  std::string_view field;
};
struct FieldLayout {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

/// One device. It lives until the process ends.
class PlatformDevice : public PlatformObject {
public:
  /// \name Required
  /// @{
  virtual DeviceDescription getInfo() = 0;

  virtual Expected<SeMemory *> allocate(std::uint64_t bytes) = 0;
  virtual void free(SeMemory *memory) = 0;

  virtual Expected<std::unique_ptr<PlatformStream>> createStream(std::uint32_t priority) = 0;
  virtual void destroyStream(std::unique_ptr<PlatformStream> stream) { stream.reset(); }
  virtual Error blockHostUntilDone(PlatformStream &stream) = 0;

  virtual Error copyH2D(PlatformStream &stream, const void *source, SeMemory *destination,
                        std::uint64_t destinationOffset, std::uint64_t bytes) = 0;
  virtual Error copyD2H(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                        void *destination, std::uint64_t bytes) = 0;
  virtual Error copyD2D(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                        SeMemory *destination, std::uint64_t destinationOffset,
                        std::uint64_t bytes) = 0;

  virtual Expected<std::unique_ptr<PlatformEvent>> createEvent(bool timed) = 0;
  virtual void destroyEvent(std::unique_ptr<PlatformEvent> event) { event.reset(); }
  virtual Error recordEvent(PlatformStream &stream, PlatformEvent &event) = 0;
  virtual Error waitEvent(PlatformStream &stream, PlatformEvent &event) = 0;
  virtual Expected<bool> queryEvent(PlatformEvent &event) = 0;

  virtual Expected<std::unique_ptr<PlatformHold>> holdStream(PlatformStream &stream) = 0;

  virtual Expected<std::unique_ptr<PlatformModule>> loadModule(std::string_view format,
                                                               std::span<const std::byte> code) = 0;
  virtual void unloadModule(std::unique_ptr<PlatformModule> module) { module.reset(); }
  virtual Expected<PlatformKernel *> getKernel(PlatformModule &module, std::string_view name) = 0;
  virtual Error launch(PlatformStream &stream, const SeLaunch &launch) = 0;
  /// @}

  /// \name Optional: SeMemoryTable
  /// @{
  virtual Expected<std::uint64_t> getFreeMemory() { return unsupported(); }
  virtual Expected<std::uint64_t> getAddress(SeMemory *) { return unsupported(); }
  virtual Expected<void *> allocatePinned(std::uint64_t /*bytes*/) { return unsupported(); }
  virtual void freePinned(void *) {}
  virtual Error registerPinned(void *, std::uint64_t /*bytes*/) { return unsupported(); }
  virtual void unregisterPinned(void *) {}
  virtual Error fill(PlatformStream &, const SeFill &) { return unsupported(); }
  virtual Error copyPitched(PlatformStream &, const SeCopy &) { return unsupported(); }
  /// @}

  /// \name Optional: SeStreamTable
  /// @{
  virtual Error resetStream(PlatformStream &) { return Error::success(); }
  virtual Error blockOnEvent(PlatformEvent &) { return unsupported(); }
  virtual Expected<std::int64_t> getElapsed(PlatformEvent & /*start*/, PlatformEvent & /*end*/) {
    return unsupported();
  }
  /// @}

  /// \name Optional: SeModuleTable
  /// @{
  virtual Expected<std::uint32_t> getOccupancy(PlatformKernel &, std::uint32_t /*threadsPerBlock*/,
                                               std::uint64_t /*sharedBytes*/) {
    return unsupported();
  }
  virtual Expected<Global> getGlobal(PlatformModule &, std::string_view /*name*/) {
    return unsupported();
  }
  virtual Expected<const Function *> getFunction(PlatformModule &, std::string_view /*name*/) {
    return unsupported();
  }
  /// @}

  /// \name Optional: SeCompilerTable
  /// @{
  virtual Expected<std::string> getCompilerIdentity(std::string_view /*language*/) {
    return unsupported();
  }
  virtual Expected<Code> compile(const SeSource &) { return unsupported(); }
  virtual Expected<std::vector<FieldLayout>> measure(const SeSource &,
                                                     std::span<const FieldQuery>) {
    return unsupported();
  }
  virtual Expected<Code> link(std::span<const std::string_view> /*objects*/) {
    return unsupported();
  }
  /// @}

  /// \name Optional: SeGraphTable
  /// @{
  virtual Expected<std::unique_ptr<PlatformGraph>>
  createGraph(std::span<const SeGraphNode *const>) {
    return unsupported();
  }
  virtual Error updateGraph(PlatformGraph &, std::span<const SeGraphNode *const>) {
    return unsupported();
  }
  virtual Error launchGraph(PlatformStream &, PlatformGraph &) { return unsupported(); }
  /// @}

  /// \name Optional: SeInteropTable. A stream or event is passed as its base class's pointer.
  /// @{
  virtual Expected<void *> getNative(std::string_view /*type*/, void * /*object*/) {
    return unsupported();
  }
  virtual Expected<void *> wrapNative(std::string_view /*type*/, void * /*native*/,
                                      std::uint64_t /*bytes*/) {
    return unsupported();
  }
  virtual void unwrapMemory(SeMemory *) {}
  virtual void pushRange(const char * /*name*/) {}
  virtual void popRange() {}
  /// @}

protected:
  static Error unsupported() {
    return make_error(ErrorCode::Unsupported, "this platform does not offer that");
  }
};

/// A family of devices. It is default-constructed when the plugin is loaded, and never destroyed.
class Platform : public PlatformObject {
public:
  /// Redeclare this as your own `final` device class, and no call to it is virtual.
  using DeviceType = PlatformDevice;

  virtual std::string getName() = 0;
  /// Starts the driver and counts its devices. Fails with Unavailable if there are none.
  virtual Expected<std::uint32_t> initialize() = 0;
  virtual Expected<std::unique_ptr<PlatformDevice>> openDevice(std::uint32_t index) = 0;
};

} // namespace streamexecutor::plugin
