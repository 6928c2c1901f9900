#pragma once

#include "queue/Interfaces.h"
#include "trace/DeviceTimeline.h"

namespace streamexecutor::detail {

/// The log (SE_LOG), the timeline (SE_TRACE) and the debug checks (SE_DEBUG). There is one, which
/// is never destroyed.
class Tracer final : public Observer, public Reporter {
public:
  /// Opens the timeline's file on the first call. Null if the user has asked for none of the three.
  static Expected<Tracer *> get();
  /// Writes all that is complete, so that the file is whole.
  void flush() noexcept;

  Error issue(StreamImpl &stream, const Operation &operation) noexcept override;
  void reportTransfer(const TransferNote &note) noexcept override;
  void reportCompile(const DriverDevice &device, std::string_view name, bool cacheHit,
                     Clock::time_point start) noexcept override;
  void reportHostWork(const DriverDevice &device, std::uint64_t stream, std::string_view name,
                      Clock::time_point start) noexcept override;

private:
  Error issueTimed(StreamImpl &stream, const Operation &operation);

  std::unique_ptr<TraceFile> file_; ///< Null without SE_TRACE, as is `timeline_`.
  std::unique_ptr<DeviceTimeline> timeline_;
};

} // namespace streamexecutor::detail
