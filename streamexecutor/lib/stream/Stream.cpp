#include "stream/StreamAccess.h"
#include "stream/StreamRegistry.h"

#include <streamexecutor/detail/Testing.h>

namespace streamexecutor {
using namespace detail;
namespace {

/// For calls that wait for work to run. On a recording stream none ever will, and the mistake
/// spoils the recording even if the result is ignored.
template <typename Body>
auto withRunningStream(const Stream &handle, std::string_view operation, Body &&body) noexcept {
  return withStream(handle, operation, [&](StreamImpl &stream) -> decltype(body(stream)) {
    if (!stream.recording)
      return body(stream);
    Error error =
        invalid("{} on {}: this stream is recording a graph, so there is nothing to wait for",
                operation, stream.device.id());
    stream.fail(error);
    return error;
  });
}

} // namespace

Expected<Stream> Device::createStream(const StreamOptions &options) const noexcept {
  return withDevice(*this, "createStream", [&](DeviceImpl &device) -> Expected<Stream> {
    if (options.priority > 0)
      if (Error error = device.require(Capability::StreamPriorities, "createStream"))
        return error;
    if (options.priority > device.info.maxStreamPriority)
      return invalid("createStream on {}: priority {} is past the highest, {}", device.id(),
                     options.priority, device.info.maxStreamPriority);
    SeStream *handle = nullptr;
    if (Error error =
            device.check(device.api.device.createStream(device.handle, options.priority, &handle),
                         "createStream"))
      return error;
    return device.streams->open(handle, /*foreign=*/false);
  });
}

Stream &Stream::callback(std::unique_ptr<Callback> function) noexcept {
  return queueOn(*this, [&](StreamImpl &stream) {
    if (!function)
      throw std::bad_alloc();
    stream.submit(TaskOp{TaskOp::Kind::Callback, std::move(function)});
    return Error::success();
  });
}

Error Stream::blockHostUntilDone() const noexcept {
  return withRunningStream(*this, "blockHostUntilDone", [](StreamImpl &stream) {
    const Error refused = stream.wait(stream.getEnd());
    return refused ? refused : stream.getStatus();
  });
}

Expected<bool> Stream::query() const noexcept {
  return withRunningStream(*this, "query", [](StreamImpl &stream) -> Expected<bool> {
    const bool done = stream.pollEnd();
    if (Error error = stream.getStatus())
      return error;
    return done;
  });
}

Error Stream::getStatus() const noexcept {
  return withStream(*this, "getStatus", [](StreamImpl &stream) { return stream.getStatus(); });
}

Stream &Stream::setError(const Error &error) noexcept {
  return queueOn(*this, [&](StreamImpl &) { return error; });
}

Error Stream::reset() const noexcept {
  return withRunningStream(*this, "reset", [](StreamImpl &stream) { return stream.reset(); });
}

Device Stream::getDevice() const noexcept {
  return Access::make<Device>(impl_ ? &impl_->device : nullptr);
}

void detail::holdInPlugin(const Stream &stream) noexcept {
  consumeError(withStream(stream, "holdInPlugin", [](StreamImpl &impl) {
    impl.fail(impl.shareWithForeignCode());
    return Error::success();
  }));
}

} // namespace streamexecutor
