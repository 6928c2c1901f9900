#include "driver/DriverDevice.h"

#include <array>

namespace streamexecutor::detail {
namespace {

/// By Capability.
constexpr std::array capabilityNames{"device addresses",
                                     "pinned allocation",
                                     "pinned registration",
                                     "native pitched copies",
                                     "event timing",
                                     "run-time compilation",
                                     "linking",
                                     "global variables",
                                     "device functions",
                                     "native graphs",
                                     "cooperative launch",
                                     "thread-block clusters",
                                     "programmatic dependent launch",
                                     "stream priorities",
                                     "occupancy queries",
                                     "double precision",
                                     "barriers",
                                     "memory that the host can address"};
static_assert(SE_CAN_SHARE_HOST_MEMORY == 1 << static_cast<int>(Capability::HostAddressable) &&
              SE_CAN_SHARE_HOST_MEMORY == 1 << (capabilityNames.size() - 1));

/// What the plugin claims, less what it has no functions for.
std::uint64_t getCapabilities(const PluginTables &api, std::uint64_t claimed) {
  const auto need = [&](std::uint64_t capability, auto... functions) {
    if (!(functions && ...))
      claimed &= ~capability;
  };
  need(SE_CAN_GIVE_ADDRESSES, api.memory.getAddress);
  need(SE_CAN_ALLOCATE_PINNED, api.memory.allocatePinned, api.memory.freePinned);
  need(SE_CAN_REGISTER_PINNED, api.memory.registerPinned, api.memory.unregisterPinned);
  need(SE_CAN_COPY_PITCHED, api.memory.copyPitched);
  need(SE_CAN_TIME_EVENTS, api.stream.getElapsed);
  need(SE_CAN_COMPILE | SE_CAN_LINK, api.compiler.getIdentity, api.compiler.compile);
  need(SE_CAN_LINK, api.compiler.link);
  need(SE_CAN_GIVE_GLOBALS, api.module.getGlobal);
  need(SE_CAN_GIVE_FUNCTIONS, api.module.getFunction, api.module.getFunctionParameter);
  need(SE_CAN_GIVE_OCCUPANCY, api.module.getOccupancy);
  need(SE_CAN_BUILD_GRAPHS, api.graph.createGraph, api.graph.destroyGraph, api.graph.updateGraph,
       api.graph.launchGraph);
  return claimed & ((std::uint64_t{1} << capabilityNames.size()) - 1);
}

std::vector<std::string> listFormats(const SeDeviceInfo &raw) {
  std::vector<std::string> formats;
  for (const char *const *format = raw.formats; format && *format; ++format)
    formats.emplace_back(*format);
  return formats;
}

CudaRoute chooseCudaRoute(const SeDeviceInfo &raw) {
  const std::vector<std::string> formats = listFormats(raw);
  const auto lists = [&](const char *format) { return std::ranges::count(formats, format) != 0; };
  if (lists("cuda-c++"))
    return lists("host-function") && (raw.capabilities & SE_CAN_COMPILE_AS_FALLBACK)
               ? CudaRoute::Cpu
               : CudaRoute::Plugin;
  for (const std::string &format : formats) {
    if (format == "host-function")
      return CudaRoute::Cpu;
    if (format == "opencl-c")
      return CudaRoute::OpenCl;
    if (format == "llvm-bitcode")
      return CudaRoute::Bitcode;
  }
  return CudaRoute::Plugin;
}

/// Adds what the core gives a device by compiling CUDA source for it.
void addCudaRoute(DeviceInfo &info, CudaRoute route) {
  if (route == CudaRoute::Plugin)
    return;
  if (std::ranges::count(info.formats, "cuda-c++") == 0)
    info.formats.emplace_back("cuda-c++");
  info.capabilities |= SE_CAN_COMPILE | SE_CAN_LINK;
  if (route == CudaRoute::Bitcode)
    return;
  info.capabilities |= SE_CAN_GIVE_FUNCTIONS;
  // The variables of code for the CPU lie in its own image, which only an address can name.
  if (route == CudaRoute::OpenCl || info.has(Capability::HostAddressable))
    info.capabilities |= SE_CAN_GIVE_GLOBALS;
  else
    info.capabilities &= ~std::uint64_t{SE_CAN_GIVE_GLOBALS};
}

DeviceInfo describe(const PluginTables &api, std::size_t index, const SeDeviceInfo &raw) {
  DeviceInfo info;
  info.id = fmt::format("{}:{}", api.plugin.name, index);
  info.platform = api.plugin.name;
  info.name = raw.name ? raw.name : info.id;
  info.driver = raw.driver ? raw.driver : "";
  info.kind = raw.kind == SE_DEVICE_CPU   ? DeviceKind::CPU
              : raw.kind == SE_DEVICE_GPU ? DeviceKind::GPU
                                          : DeviceKind::Other;
  info.formats = listFormats(raw);
  info.totalMemoryBytes = raw.totalMemoryBytes;
  info.maxAllocationBytes = raw.maxAllocationBytes ? raw.maxAllocationBytes : raw.totalMemoryBytes;
  info.maxSharedBytes = raw.maxSharedBytes;
  info.maxParameterBytes = raw.maxParameterBytes;
  info.maxThreadsPerBlock = raw.maxThreadsPerBlock;
  info.maxBlock = {raw.maxBlock[0], raw.maxBlock[1], raw.maxBlock[2]};
  info.maxGrid = {raw.maxGrid[0], raw.maxGrid[1], raw.maxGrid[2]};
  info.computeUnits = raw.computeUnits;
  info.warpSize = raw.warpSize;
  info.sliceAlignment = std::max(raw.sliceAlignment, 1U);
  info.architectureMajor = raw.architectureMajor;
  info.architectureMinor = raw.architectureMinor;
  info.capabilities = getCapabilities(api, raw.capabilities);
  info.maxStreamPriority = info.has(Capability::StreamPriorities) ? raw.maxStreamPriority : 0;
  addCudaRoute(info, chooseCudaRoute(raw));
  return info;
}

} // namespace

DriverDevice::DriverDevice(const OpenedDevice &opened)
    : api(opened.api), handle(opened.handle),
      pluginCapabilities(getCapabilities(api, opened.info.capabilities)),
      cudaRoute(chooseCudaRoute(opened.info)), info(describe(api, opened.index, opened.info)),
      fillPatternSizes(api.memory.fill ? opened.info.fillPatternSizes : 0),
      runsHostCode(std::ranges::count(info.formats, "host-function") != 0),
      hasFallbackCompiler(pluginHas(Capability::Compile) &&
                          (opened.info.capabilities & SE_CAN_COMPILE_AS_FALLBACK)) {}

Error DriverDevice::describeFailure(SeStatus status, std::string_view operation) const noexcept {
  const Error cause = getPluginError(api.plugin, status);
  return guard(
      [&] { return fail(cause.getCode(), "{} on {}: {}", operation, id(), cause.getMessage()); });
}

Error DriverDevice::require(Capability capability, std::string_view operation) const noexcept {
  if (info.has(capability))
    return Error::success();
  return fail(ErrorCode::Unsupported, "{} on {}: this device does not support {}", operation, id(),
              capabilityNames[static_cast<std::size_t>(capability)]);
}

Error DriverDevice::requireOfPlugin(Capability capability) const noexcept {
  if (pluginHas(capability))
    return Error::success();
  return fail(ErrorCode::Unsupported, "this device supports {} only for CUDA source",
              capabilityNames[static_cast<std::size_t>(capability)]);
}

} // namespace streamexecutor::detail
