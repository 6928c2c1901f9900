// Which device a program gets when it names none.
#include "api/DeviceName.h"

#include <streamexecutor/PlatformManager.h>
#include <streamexecutor/interop/Ranks.h>

#include <optional>

namespace streamexecutor {
using namespace detail;
namespace {

Expected<Device> pickByRank(std::string_view name, std::size_t rank) noexcept {
  const Expected<Platform *> platform = PlatformManager::getPlatformByName(name);
  if (!platform)
    return platform.takeError();
  return (*platform)->getDevice(rank % (*platform)->getDeviceCount());
}

std::optional<Device> pickGpu(std::string_view name, std::size_t rank) {
  const Expected<Platform *> platform = PlatformManager::getPlatformByName(name);
  std::vector<Device> gpus;
  for (std::size_t i = 0; platform && i < (*platform)->getDeviceCount() && gpus.size() <= rank; ++i)
    if (const auto device = (*platform)->getDevice(i);
        device && device->getInfo().kind == DeviceKind::GPU)
      gpus.push_back(*device);
  return gpus.empty() ? std::nullopt : std::optional(gpus[rank % gpus.size()]);
}

Expected<Device> pick(std::size_t rank) {
  if (const std::string chosen = getEnvironment("SE_DEVICE"); !chosen.empty()) {
    const Expected<DeviceName> name = parseDeviceName(chosen);
    Expected<Device> device = name && chosen.find(':') == std::string::npos
                                  ? pickByRank(name->platform, rank)
                                  : PlatformManager::getDevice(chosen);
    return device ? device : addContext("SE_DEVICE=" + chosen, device.takeError());
  }
  // Opening a device reserves some of its memory, so try this rank's own first.
  if (Expected<Device> device = pickByRank("cuda", rank))
    return device;
  for (const std::string_view name : {"cuda", "opencl"})
    if (const std::optional<Device> gpu = pickGpu(name, rank))
      return *gpu;
  return pickByRank("host", rank);
}

} // namespace

Expected<Device> PlatformManager::getDefaultDevice() noexcept {
  return guard([] { return pick(0); });
}

Expected<std::size_t> interop::getLocalRank() noexcept {
  return guard([]() -> Expected<std::size_t> {
    // The innermost launcher comes first: Slurm may start mpirun, and either may start torchrun.
    for (const char *name : {"LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                             "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID", "SLURM_LOCALID"}) {
      const std::string text = getEnvironment(name);
      if (text.empty())
        continue;
      std::size_t rank = 0;
      const char *const end = text.data() + text.size();
      if (const auto read = std::from_chars(text.data(), end, rank);
          read.ec != std::errc() || read.ptr != end)
        return invalid("{} is '{}', which is not a rank", name, text);
      return rank;
    }
    return std::size_t{0};
  });
}

Expected<Device> interop::getDeviceForLocalRank() noexcept {
  const Expected<std::size_t> rank = getLocalRank();
  if (!rank)
    return rank.takeError();
  return guard([&] { return pick(*rank); });
}

} // namespace streamexecutor
