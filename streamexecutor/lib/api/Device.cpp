#include "api/Handles.h"
#include "code/Compiler.h"
#include "code/KernelFactory.h"
#include "graph/GraphImpl.h"
#include "queue/Copy.h"
#include "queue/EventRecord.h"
#include "support/Settings.h"
#include "support/Text.h"

#include <streamexecutor/Source.h>

namespace streamexecutor {
using namespace detail;
namespace {

Error setBatching(const DriverDevice &device, SeStream *stream, Batching batching) {
  const Settings &settings = getSettings();
  if (batching == Batching::Auto && settings.batch)
    batching = *settings.batch ? Batching::On : Batching::Off;
  // A trace times each launch alone, and SE_DEBUG waits for each.
  if (batching == Batching::Off || settings.debug || !settings.traceFile.empty() ||
      !device.api.stream.setBatching)
    return Error::success();
  return device.call("createStream", device.api.stream.setBatching, stream,
                     batching == Batching::On ? SE_BATCHING_ON : SE_BATCHING_AUTO);
}

Expected<Module> wrapModule(const LoadedModule::Result &code) {
  if (!code)
    return code.takeError();
  return Access::make<Module>(std::make_shared<ModuleImpl>(*code));
}

/// Runs `body(device, data)` if the device can take this source, and names both in any error.
template <typename Result, typename Body>
Expected<Result> withSource(const Device &handle, const Source &source, std::string_view operation,
                            Capability capability, Body body) noexcept {
  return with(handle, operation, [&](DeviceImpl &device) -> Expected<Result> {
    if (!Access::impl(source) || !Access::impl(source)->text)
      return emptyHandle(operation, "Source");
    const SourceData &data = *Access::impl(source);
    const std::string named = fmt::format("{} of '{}'", operation, data.name);
    if (Error error = device.require(capability, named))
      return error;
    if (std::ranges::count(device.info.formats, data.language) == 0)
      return fail(ErrorCode::Unsupported, "{} on {}: the source is {}, and the device takes {}",
                  named, device.id(), data.language, joinWithCommas(device.info.formats));
    const Error refusal = Toolchain::isInCore(device, data.language)
                              ? Error::success()
                              : device.requireOfPlugin(capability);
    Expected<Result> result = refusal ? refusal : body(device, data);
    return result ? result : addContext(named + " on " + device.id(), result.takeError());
  });
}

} // namespace

const DeviceInfo &Device::getInfo() const noexcept {
  // Without a destructor, since static destructors may ask.
  alignas(DeviceInfo) static std::array<std::byte, sizeof(DeviceInfo)> storage;
  static const DeviceInfo *const none = new (storage.data()) DeviceInfo;
  return impl_ ? impl_->info : *none;
}

DeviceStats Device::getStats() const noexcept {
  if (!impl_ || isForked())
    return {};
  const auto [inUse, reserved] = impl_->pool.getUsage();
  return {impl_->streams.countLaunches(),
          impl_->bytesH2D,
          impl_->bytesD2H,
          inUse,
          reserved,
          impl_->compilations,
          impl_->cacheHits};
}

Expected<Stream> Device::createStream(const StreamOptions &options) const noexcept {
  return with(*this, "createStream", [&](DeviceImpl &device) -> Expected<Stream> {
    if (options.priority > 0)
      if (Error error = device.require(Capability::StreamPriorities, "createStream"))
        return error;
    if (options.priority > device.info.maxStreamPriority)
      return invalid("createStream on {}: priority {} is past the highest, {}", device.id(),
                     options.priority, device.info.maxStreamPriority);
    if (options.batching < Batching::Auto || options.batching > Batching::Off)
      return invalid("createStream on {}: batching is {}, which is not Auto, On or Off",
                     device.id(), static_cast<int>(options.batching));
    device.streams.makeRoom();
    SeStream *handle = nullptr;
    if (Error error =
            device.call("createStream", device.api.device.createStream, options.priority, &handle))
      return error;
    Stream stream = device.streams.open(handle, /*foreign=*/false);
    if (Error error = setBatching(device, handle, options.batching))
      return error;
    return stream;
  });
}

namespace detail {

/// Device::createStream for programs that were built when StreamOptions had only its priority.
SE_API Expected<Stream> createStreamV1(const Device &device, const unsigned &priority) noexcept
    asm("_ZNK14streamexecutor6Device12createStreamERKNS_13StreamOptionsE");

Expected<Stream> createStreamV1(const Device &device, const unsigned &priority) noexcept {
  return device.createStream({.priority = priority});
}

} // namespace detail

Expected<Event> Device::createEvent() const noexcept {
  return with(*this, "createEvent", [](DeviceImpl &device) -> Expected<Event> {
    return Access::make<Event>(std::make_shared<EventImpl>(device));
  });
}

Expected<Graph> Device::createGraph(const std::function<void(Stream &)> &record) const noexcept {
  return with(*this, "createGraph", [&](DeviceImpl &device) -> Expected<Graph> {
    const auto graph = std::make_shared<GraphImpl>(device);
    if (Error error = graph->record("createGraph", record))
      return error;
    return Access::make<Graph>(graph);
  });
}

Expected<std::shared_ptr<const KernelImpl>>
Device::loadKernel(const MultiKernelLoaderSpec &spec,
                   std::span<const ParameterInfo> parameters) const noexcept {
  return with(*this, "createKernel",
              [&](DeviceImpl &device) { return loadBestKernel(device, spec, parameters); });
}

Expected<Module> Device::compile(const Source &source) const noexcept {
  return withSource<Module>(*this, source, "compile", Capability::Compile,
                            [](DeviceImpl &device, const SourceData &data) {
                              return wrapModule(loadSource(device, data));
                            });
}

Expected<Object> Device::compileObject(const Source &source) const noexcept {
  return withSource<Object>(*this, source, "compileObject", Capability::Link, buildObject);
}

Expected<Module> Device::link(std::span<const Object> objects) const noexcept {
  return with(*this, "link", [&](DeviceImpl &device) -> Expected<Module> {
    if (Error error = device.require(Capability::Link, "link"))
      return error;
    Expected<Module> module = wrapModule(linkObjects(device, objects));
    return module ? module : addContext("link on " + device.id(), module.takeError());
  });
}

Expected<Module> Device::link(std::initializer_list<Object> objects) const noexcept {
  return link(std::span(objects.begin(), objects.size()));
}

Expected<AllocationRef> Device::allocateBytes(std::size_t count,
                                              std::size_t elementBytes) const noexcept {
  return with(*this, "allocateDeviceMemory", [&](DeviceImpl &device) {
    return allocateElements(device, nullptr, count, elementBytes);
  });
}

Error Device::trimMemory() const noexcept {
  return with(*this, "trimMemory", [](DeviceImpl &device) {
    device.pool.trim();
    device.streams.trim();
    device.events.trim();
    return Error::success();
  });
}

Expected<Device::Registration> Device::allocateHostBytes(std::size_t count,
                                                         std::size_t elementBytes) const noexcept {
  return with(*this, "allocateHostMemory", [&](DeviceImpl &device) {
    const auto bytes = countBytes(device, "allocateHostMemory", count, elementBytes);
    return bytes ? detail::Registration::allocate(device, *bytes) : bytes.takeError();
  });
}

Expected<Device::Registration> Device::registerBytes(const void *pointer, std::size_t count,
                                                     std::size_t elementBytes) const noexcept {
  return with(*this, "registerHostMemory", [&](DeviceImpl &device) {
    const auto bytes = countBytes(device, "registerHostMemory", count, elementBytes);
    return bytes ? detail::Registration::adopt(device, const_cast<void *>(pointer), *bytes)
                 : bytes.takeError();
  });
}

Error Device::copy(const CopyRequest &request) const noexcept {
  return with(*this, "a synchronous copy", [&](DeviceImpl &device) {
    CopyPlan plan;
    Error error = plan.prepare(device, request);
    return error || plan.isEmpty() ? error : copySynchronously(device, plan);
  });
}

} // namespace streamexecutor
