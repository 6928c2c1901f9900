#include "platform/DeviceImpl.h"
#include "platform/PlatformImpl.h"
#include "platform/PluginLoader.h"
#include "stream/Reaper.h"
#include "stream/StreamRegistry.h"
#include "support/Process.h"
#include "support/Settings.h"
#include "trace/Observer.h"

namespace streamexecutor {
namespace detail {
namespace {

struct OpenDevice {
  DeviceImpl *device;
  OpenDevice *next;
};
std::atomic<OpenDevice *> openDevices{nullptr};

void finishQueuedWork() noexcept {
  // Callbacks may queue more, but one that always does must not stop the exit.
  constexpr int maxPasses = 16;
  bool waited = true;
  for (int pass = 0; waited && pass < maxPasses; ++pass) {
    waited = false;
    for (const OpenDevice *open = openDevices; open; open = open->next)
      waited = open->device->streams->drain() || waited;
  }
  for (const OpenDevice *open = openDevices; open; open = open->next)
    open->device->reaper->collect();
  flushTrace();
}

} // namespace

Error PlatformImpl::start() {
  const std::lock_guard lock(mutex_);
  if (!started_) {
    std::uint32_t count = 0;
    if (const SeStatus status = api.plugin.initialize(&count)) {
      const Error cause = getPluginError(api.plugin, status);
      started_ = fail(ErrorCode::Unavailable, "platform '{}' is unavailable: {}", name,
                      cause.getMessage());
    } else if (count == 0) {
      started_ = fail(ErrorCode::Unavailable, "platform '{}' is unavailable: no devices", name);
    } else {
      started_ = guard([&] {
        handles_.resize(count);
        devices_.resize(count);
        return Error::success();
      });
      watchProcess(finishQueuedWork);
    }
  }
  return *started_;
}

Expected<Device> PlatformImpl::open(std::size_t index) const {
  if (isForked())
    return forkedError("getDevice");
  if (index >= devices_.size())
    return invalid("there is no device {}:{}; platform '{}' has {} device{}, numbered from 0", name,
                   index, name, devices_.size(), devices_.size() == 1 ? "" : "s");
  if (Error error = getSettings().error)
    return error;
  if (Error error = startTrace())
    return error;
  const std::lock_guard lock(mutex_);
  if (!devices_[index]) {
    SeDevice *&handle = handles_[index];
    SeDeviceInfo info{};
    info.size = SE_DEVICE_INFO_SIZE;
    SeStatus status = SE_OK;
    if (SeDevice *opened = nullptr; !handle) {
      status = api.plugin.openDevice(static_cast<std::uint32_t>(index), &opened);
      handle = status == SE_OK ? opened : nullptr;
    }
    if (status == SE_OK)
      status = api.device.getInfo(handle, &info);
    if (status != SE_OK) {
      const Error cause = getPluginError(api.plugin, status);
      return addContext(fmt::format("opening {}:{}", name, index), cause);
    }
    auto entry = std::make_unique<OpenDevice>();
    entry->device = devices_[index] = new DeviceImpl(*this, index, handle, info);
    OpenDevice *listed = entry.release();
    for (listed->next = openDevices; !openDevices.compare_exchange_weak(listed->next, listed);) {
    }
    watchProcess(finishQueuedWork);
  }
  return Access::make<Device>(devices_[index]);
}

} // namespace detail

const std::string &Platform::getName() const noexcept {
  return static_cast<const detail::PlatformImpl *>(this)->name;
}

std::size_t Platform::getDeviceCount() const noexcept {
  return static_cast<const detail::PlatformImpl *>(this)->getCount();
}

Expected<Device> Platform::getDevice(std::size_t index) const noexcept {
  return detail::guard(
      [&] { return static_cast<const detail::PlatformImpl *>(this)->open(index); });
}

} // namespace streamexecutor
