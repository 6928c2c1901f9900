#pragma once

#include "platform/DeviceImpl.h"

#include <chrono>
#include <map>
#include <mutex>
#include <string>

namespace streamexecutor::detail {

/// One bar of the timeline.
struct TraceSpan {
  const DeviceImpl *device;
  std::uint64_t stream; ///< Its serial number, or zero for the calling thread's own track.
  std::string name;
  std::string_view category;
  std::uint64_t bytes = 0;
  std::chrono::steady_clock::time_point start{};
  std::chrono::steady_clock::time_point end{};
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
  void append(const std::string &event);
  void flushLocked() noexcept;

  const int descriptor_;
  const std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::string buffer_ = "{\"traceEvents\":[";
  std::size_t written_ = 0;
  std::map<const DeviceImpl *, std::size_t> processes_;
  /// The tracks that have been named, each with the end of its latest span.
  std::map<std::pair<std::size_t, std::uint64_t>, std::chrono::steady_clock::time_point>
      namedTracks_;
  bool empty_ = true;
};

} // namespace streamexecutor::detail
