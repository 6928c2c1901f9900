/// \file
/// Where the core tells the counters, the log (SE_LOG), the timeline (SE_TRACE) and the debug
/// checks (SE_DEBUG) what it does.
#pragma once

#include "stream/Operation.h"

#include <chrono>
#include <optional>

namespace streamexecutor::detail {

/// A copy between two devices, or with null, the host.
struct TransferNote {
  DeviceImpl *source;
  DeviceImpl *destination;
  std::size_t bytes;
};
void reportTransfer(const TransferNote &note) noexcept;

/// `issue`, with all that the switches ask for around it.
Error issueObserved(StreamImpl &stream, const Operation &operation) noexcept;

/// Puts its own lifetime on the timeline: on the stream's track, or with null, the thread's.
class HostSpan {
public:
  HostSpan(const DeviceImpl &device, const StreamImpl *stream, std::string_view name) noexcept;
  HostSpan(const HostSpan &) = delete;
  ~HostSpan();

private:
  const DeviceImpl &device_;
  const StreamImpl *stream_;
  std::string_view name_;
  std::optional<std::chrono::steady_clock::time_point> start_;
};

/// Opens the timeline's file on the first call, if one is asked for.
Error startTrace();
/// Writes all that is complete, so that the file is whole.
void flushTrace() noexcept;

} // namespace streamexecutor::detail
