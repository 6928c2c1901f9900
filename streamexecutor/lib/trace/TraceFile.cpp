#include "trace/TraceFile.h"

#include "support/FileSizeLimit.h"
#include "support/Process.h"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

namespace streamexecutor::detail {
namespace {

constexpr std::size_t flushBytes = std::size_t{64} << 10;
/// Past this many, names are forgotten and written again, so that memory stays bounded.
constexpr std::size_t maxNamedTracks = 4096;
/// Thread ids lie below this, and stream tracks above.
constexpr std::uint64_t firstStreamTrack = std::uint64_t{1} << 22;

std::string quote(const std::string &text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string makeName(std::string_view what, std::size_t process, std::uint64_t track,
                     const std::string &name) {
  return fmt::format(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":{}}}}})",
                     what, process, track, quote(name));
}

double toMicroseconds(Clock::duration time) {
  return std::max(std::chrono::duration<double, std::micro>(time).count(), 0.0);
}

} // namespace

Expected<std::unique_ptr<TraceFile>> TraceFile::open(std::string pattern) {
  if (const std::size_t at = pattern.find("%p"); at != std::string::npos)
    pattern.replace(at, 2, std::to_string(getpid()));
  const int descriptor = ::open(pattern.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0 || lseek(descriptor, 0, SEEK_SET) < 0) {
    const int cause = errno;
    if (descriptor >= 0)
      close(descriptor);
    return invalid("SE_TRACE: cannot write the file '{}': {}", pattern,
                   std::generic_category().message(cause));
  }
  auto file = std::make_unique<TraceFile>(descriptor);
  file->flush();
  return file;
}

void TraceFile::append(const std::string &event) {
  buffer_ += (empty_ ? "\n" : ",\n") + event;
  empty_ = false;
}

void TraceFile::write(const TraceSpan &span) {
  const std::uint64_t track = span.stream ? firstStreamTrack + 2 * span.stream + span.onHost
                                          : static_cast<std::uint64_t>(gettid());
  const std::string name = quote(span.name);
  const Lock lock(mutex_);
  const auto [entry, isNewDevice] = processes_.try_emplace(span.device, processes_.size() + 1);
  const std::size_t process = entry->second;
  if (isNewDevice)
    append(makeName("process", process, 0, span.device->id() + " " + span.device->info.name));
  if (namedTracks_.size() >= maxNamedTracks)
    namedTracks_.clear();
  const auto [named, isNewTrack] = namedTracks_.try_emplace({process, track}, origin_);
  if (isNewTrack)
    append(makeName("thread", process, track,
                    span.stream
                        ? fmt::format("stream {}{}", span.stream, span.onHost ? " host" : "")
                        : fmt::format("thread {}", track)));
  // A viewer drops a span that partly overlaps another. A thread's own spans nest, but several
  // threads may write to a stream's track. The gap allows for a reader that rounds times down.
  auto &lastEnd = named->second;
  const auto start =
      span.stream ? std::max(span.start, lastEnd + std::chrono::nanoseconds(1)) : span.start;
  lastEnd = std::max(start, span.end);
  append(fmt::format(
      R"({{"ph":"X","name":{},"cat":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}{}}})", name,
      span.category, process, track, toMicroseconds(start - origin_),
      toMicroseconds(lastEnd - start),
      span.bytes ? fmt::format(R"(,"args":{{"bytes":{}}})", span.bytes) : ""));
  if (buffer_.size() >= flushBytes || isExiting())
    flushLocked();
}

void TraceFile::flush() noexcept {
  const Lock lock(mutex_);
  flushLocked();
}

void TraceFile::flushLocked() noexcept {
  constexpr std::string_view ending = "\n]}\n";
  if (buffer_.empty())
    return;
  const NonFatalFileSizeLimit nonFatal;
  const auto put = [&](std::string_view text, std::size_t at) {
    return pwrite(descriptor_, text.data(), text.size(), static_cast<off_t>(at)) ==
           static_cast<ssize_t>(text.size());
  };
  if (put(buffer_, written_) && put(ending, written_ + buffer_.size()))
    written_ += buffer_.size();
  else if (put(ending, written_)) // There is no more room: keep what was whole.
    std::ignore = ftruncate(descriptor_, static_cast<off_t>(written_ + ending.size()));
  buffer_.clear();
}

} // namespace streamexecutor::detail
