#include "api/PlatformImpl.h"
#include "support/Settings.h"
#include "trace/Tracer.h"

#include <streamexecutor/PlatformManager.h>

namespace streamexecutor {
namespace detail {
namespace {

std::atomic<DeviceImpl *> openDevices{nullptr};

/// From PlatformManager::setExitTimeout. Negative until that is called.
std::atomic<std::chrono::nanoseconds> chosenExitTimeout{std::chrono::nanoseconds(-1)};

/// Starts the clock of an exit, on the first call.
void setExitLimit() noexcept {
  using namespace std::chrono_literals;
  std::chrono::nanoseconds timeout = chosenExitTimeout;
  if (timeout < 0ns)
    timeout = getSettings().exitTimeout.value_or(std::chrono::nanoseconds::max());
  // Other kernels may be waiting for threads that the calling one keeps.
  if (findKernelStream())
    timeout = std::min<std::chrono::nanoseconds>(timeout, 5s);
  exitLimit = std::min(exitLimit.load(), getDeadline(timeout));
}

/// Nobody is left to return an error to, and the exit's status does not show the loss.
void reportUnfinishedWork() noexcept {
  static std::atomic<bool> reported{false};
  const StreamImpl *const caller = findKernelStream();
  bool isLeft = false;
  for (DeviceImpl *open = openDevices; open && Clock::now() >= exitLimit.load();
       open = open->nextOpen)
    open->forEachTimeline([&](const Timeline &stream) {
      isLeft = isLeft || !stream.isComplete(stream.getSubmitted());
    });
  if ((!caller && !isLeft) || reported.exchange(true))
    return;
  if (caller)
    std::fprintf(stderr,
                 "StreamExecutor: a kernel on stream %ju of %s called exit, which cannot wait for "
                 "that stream; its work is left unfinished\n",
                 static_cast<std::uintmax_t>(caller->getSerial()), caller->device.id().c_str());
  else
    std::fputs(
        "StreamExecutor: the time limit for exit has passed; queued work is left unfinished\n",
        stderr);
}

void finishQueuedWork() noexcept {
  setExitLimit();
  // Callbacks may queue more, but one that always does must not stop the exit.
  constexpr int maxPasses = 16;
  bool waited = true;
  for (int pass = 0; waited && pass < maxPasses; ++pass) {
    waited = false;
    for (DeviceImpl *open = openDevices; open; open = open->nextOpen)
      waited = open->streams.drain() || waited;
  }
  reportUnfinishedWork();
  for (DeviceImpl *open = openDevices; open && Clock::now() < exitLimit.load();
       open = open->nextOpen)
    open->reaper.collect(); // Lets a release that is under way end.
  if (const DeviceImpl *open = openDevices; open && open->reporter)
    static_cast<Tracer *>(open->reporter)->flush();
}

} // namespace

Error PlatformImpl::start() {
  const Lock lock(mutex_);
  if (!started_) {
    std::uint32_t count = 0;
    if (const SeStatus status = api.plugin.initialize(&count)) {
      const Error cause = getPluginError(api.plugin, status);
      started_ = fail(ErrorCode::Unavailable, "platform '{}' is unavailable: {}", name,
                      cause.getMessage());
    } else if (count == 0) {
      started_ = fail(ErrorCode::Unavailable, "platform '{}' is unavailable: no devices", name);
    } else {
      started_ = Error::success();
      count_ = count;
      watchProcess(finishQueuedWork);
    }
  }
  return *started_;
}

Expected<Device> PlatformImpl::open(std::size_t index) const {
  if (isForked())
    return forkedError("getDevice");
  if (index >= count_)
    return invalid("there is no device {}:{}; platform '{}' has {} device{}, numbered from 0", name,
                   index, name, count_, count_ == 1 ? "" : "s");
  if (Error error = getSettings().error)
    return error;
  const Expected<Tracer *> tracer = Tracer::get();
  if (!tracer)
    return tracer.takeError();
  const Lock lock(mutex_);
  handles_.resize(count_);
  devices_.resize(count_);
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
    DeviceImpl *const device = devices_[index] =
        new DeviceImpl({api, index, handle, info}, registeredRanges,
                       getSettings().observesStreams() ? *tracer : nullptr);
    device->reporter = *tracer;
    while (!openDevices.compare_exchange_weak(device->nextOpen, device)) {
    }
    watchProcess(finishQueuedWork);
  }
  return Access::make<Device>(devices_[index]);
}

} // namespace detail

void PlatformManager::limitExit(std::chrono::nanoseconds timeout) noexcept {
  detail::chosenExitTimeout = timeout;
}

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
