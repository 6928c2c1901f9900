/// \file
/// The first step of a public call: from a handle to its object, with exceptions kept inside.
#pragma once

#include "stream/StreamImpl.h"
#include "support/Process.h"

namespace streamexecutor::detail {

/// For a `then` call. An Error from `body` becomes the stream's.
template <typename Body> Stream &queueOn(Stream &stream, Body &&body) noexcept {
  if (StreamImpl *impl = Access::impl(stream).get(); impl && !isForked())
    impl->fail(guard([&] { return body(*impl); }));
  return stream;
}

template <typename Body>
auto withStream(const Stream &stream, std::string_view operation, Body &&body) noexcept
    -> std::invoke_result_t<Body, StreamImpl &> {
  if (isForked())
    return forkedError(operation);
  if (!Access::impl(stream))
    return emptyHandle(operation, "Stream");
  return guard([&] { return body(*Access::impl(stream)); });
}

template <typename Body>
auto withDevice(const Device &device, std::string_view operation, Body &&body) noexcept
    -> std::invoke_result_t<Body, DeviceImpl &> {
  if (isForked() || !Access::impl(device))
    return DeviceImpl::get(device, operation).takeError();
  return guard([&] { return body(*Access::impl(device)); });
}

} // namespace streamexecutor::detail
