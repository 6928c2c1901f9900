#pragma once

#include "driver/DriverDevice.h"

#include <map>

namespace streamexecutor::detail {

/// One bar of the timeline.
struct TraceSpan {
  const DriverDevice *device;
  std::uint64_t stream; ///< Its serial number, or zero for the calling thread's own track.
  std::string name;
  std::string_view category;
  std::uint64_t bytes = 0;
  Clock::time_point start{};
  Clock::time_point end{};
  /// Host and device clocks agree only roughly, so a stream's host work has a track beside it.
  bool onHost = false;
};

/// A timeline in the JSON form of the Trace Event Format, with a process for each device. The file
/// is valid JSON after every flush, so a crash loses only the latest spans.
class TraceFile {
public:
  /// "%p" in `pattern` stands for the process id.
  static Expected<std::unique_ptr<TraceFile>> open(std::string pattern);
  explicit TraceFile(int descriptor) noexcept : descriptor_(descriptor) {}

  void write(const TraceSpan &span);
  void flush() noexcept;

private:
  void append(const std::string &event) SE_REQUIRES(mutex_);
  void flushLocked() noexcept SE_REQUIRES(mutex_);

  const int descriptor_;
  const Clock::time_point origin_ = Clock::now();
  Mutex mutex_;
  std::string buffer_ SE_GUARDED_BY(mutex_) = "{\"traceEvents\":[";
  std::size_t written_ SE_GUARDED_BY(mutex_) = 0;
  std::map<const DriverDevice *, std::size_t> processes_ SE_GUARDED_BY(mutex_);
  /// The tracks that have been named, each with the end of its latest span.
  std::map<std::pair<std::size_t, std::uint64_t>, Clock::time_point>
      namedTracks_ SE_GUARDED_BY(mutex_);
  bool empty_ SE_GUARDED_BY(mutex_) = true;
};

} // namespace streamexecutor::detail
