#include "trace/Observer.h"

#include "graph/GraphSegment.h"
#include "memory/CopyShape.h"
#include "stream/StreamImpl.h"
#include "support/Settings.h"
#include "trace/CompileSpan.h"
#include "trace/DeviceTimeline.h"
#include "trace/Guards.h"

#include <cstdio>

namespace streamexecutor::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Set before any device opens, and never freed.
std::atomic<TraceFile *> traceFile{nullptr};
std::atomic<DeviceTimeline *> timeline{nullptr};

/// Observing is an aid, so running out of memory for it loses only the line or the span.
template <typename Body> void attempt(Body &&body) noexcept {
  try {
    body();
  } catch (const std::exception &) {
  }
}

template <typename... Arguments>
void log(fmt::format_string<const Arguments &...> format, const Arguments &...arguments) noexcept {
  attempt([&] {
    std::string line = "se: " + fmt::format(format, arguments...);
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' '; }, '?');
    line += '\n';
    std::fwrite(line.data(), 1, line.size(), stderr);
  });
}

TraceSpan describeSpan(const StreamImpl &stream, const Operation &operation) {
  TraceSpan span{&stream.device, stream.getSerial(), describe(operation), "wait"};
  if (const auto *op = std::get_if<LaunchOp>(&operation)) {
    span.name = op->kernel->name;
    span.category = "kernel";
  } else if (const auto *copy = std::get_if<CopyOp>(&operation)) {
    span.category = "copy";
    span.bytes = getBytes(copy->copy);
  } else if (const auto *fill = std::get_if<FillOp>(&operation)) {
    span.category = "fill";
    span.bytes = fill->bytes;
  }
  return span;
}

Error issueTraced(StreamImpl &stream, const Operation &operation) {
  DeviceTimeline *const spans = timeline;
  if (!spans || std::holds_alternative<RecordOp>(operation))
    return issue(stream, operation);
  const DeviceImpl &device = stream.device;
  const SeInteropTable &profiler = device.api.interop;
  const bool ranged = profiler.pushRange && profiler.popRange;
  DeviceTimeline::Pending pending = spans->begin(stream, describeSpan(stream, operation));
  if (ranged)
    profiler.pushRange(device.handle, pending.span.name.c_str());
  Error error = issue(stream, operation);
  if (ranged)
    profiler.popRange(device.handle);
  if (!error)
    attempt([&] { spans->end(stream, std::move(pending)); });
  return error;
}

/// Waits for an operation that was just issued, so that a fault has its name.
Error checkNow(StreamImpl &stream, const Operation &operation) {
  const DeviceImpl &device = stream.device;
  // Behind a hold, the wait could be for the caller itself.
  if (device.holds > 0 || std::holds_alternative<RecordOp>(operation) ||
      std::holds_alternative<WaitOp>(operation))
    return Error::success();
  const std::string name = describe(operation);
  if (Error error = device.check(
          device.api.device.blockHostUntilDone(device.handle, stream.getHandle()), name))
    return error;
  const auto *launch = std::get_if<LaunchOp>(&operation);
  return launch ? checkGuards(*launch) : Error::success();
}

} // namespace

void reportTransfer(const TransferNote &note) noexcept {
  const auto [source, destination, bytes] = note;
  if (source && source != destination)
    source->bytesD2H.fetch_add(bytes, std::memory_order_relaxed);
  if (destination && source != destination)
    destination->bytesH2D.fetch_add(bytes, std::memory_order_relaxed);
  if (!getSettings().logTransfers)
    return;
  if (source && destination)
    log("transfer D2D {} bytes from {} to {}", bytes, source->id(), destination->id());
  else if (source)
    log("transfer D2H {} bytes from {}", bytes, source->id());
  else
    log("transfer H2D {} bytes to {}", bytes, destination->id());
}

void reportCompile(DeviceImpl &device, std::string_view name, bool cacheHit,
                   Clock::time_point start) noexcept {
  ++(cacheHit ? device.cacheHits : device.compilations);
  const Clock::time_point end = Clock::now();
  if (getSettings().logCompiles)
    log("compile '{}' on {}: {} in {:.1f} ms", name, device.id(),
        cacheHit ? "taken from the cache" : "built",
        std::chrono::duration<double, std::milli>(end - start).count());
  if (TraceFile *file = traceFile)
    attempt([&] {
      file->write({&device, 0, fmt::format("{} {}", cacheHit ? "load cached" : "compile", name),
                   "compile", 0, start, end});
    });
}

Error issueObserved(StreamImpl &stream, const Operation &operation) noexcept {
  // A graph is replayed step by step, so that each step is seen.
  if (const auto *op = std::get_if<SegmentOp>(&operation)) {
    for (const Operation &step : op->segment->getOperations())
      if (Error error = issueObserved(stream, step))
        return error;
    return Error::success();
  }
  const Settings &settings = getSettings();
  if (const auto *op = std::get_if<LaunchOp>(&operation); op && settings.logLaunches) {
    const SeLaunch &l = op->launch;
    log("launch '{}' on {} stream {}: {}x{}x{} blocks of {}x{}x{}", op->kernel->name,
        stream.device.id(), stream.getSerial(), l.grid[0], l.grid[1], l.grid[2], l.block[0],
        l.block[1], l.block[2]);
  }
  return guard([&] {
    const Error error = issueTraced(stream, operation);
    return error || !settings.debug ? error : checkNow(stream, operation);
  });
}

HostSpan::HostSpan(const DeviceImpl &device, const StreamImpl *stream,
                   std::string_view name) noexcept
    : device_(device), stream_(stream), name_(name) {
  if (traceFile.load(std::memory_order_relaxed))
    start_ = Clock::now();
}

HostSpan::~HostSpan() {
  if (start_)
    attempt([&] {
      traceFile.load()->write({&device_, stream_ ? stream_->getSerial() : 0, std::string(name_),
                               "host", 0, *start_, Clock::now(), /*onHost=*/true});
    });
}

Error startTrace() {
  static const Error *const outcome = new Error([] {
    const std::string &path = getSettings().traceFile;
    if (path.empty())
      return Error::success();
    Expected<std::unique_ptr<TraceFile>> file = TraceFile::open(path);
    if (file) {
      timeline = new DeviceTimeline(**file);
      traceFile = file->release();
    }
    return file.takeError();
  }());
  return *outcome;
}

void flushTrace() noexcept {
  if (DeviceTimeline *spans = timeline)
    attempt([&] { spans->flush(); });
}

} // namespace streamexecutor::detail
