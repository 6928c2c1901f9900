#include "trace/Tracer.h"

#include "code/TranslationUnit.h"
#include "memory/CopyShape.h"
#include "memory/Guards.h"
#include "queue/StreamImpl.h"
#include "support/FileSizeLimit.h"
#include "support/Settings.h"

#include <cstdio>

namespace streamexecutor::detail {
namespace {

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
    const NonFatalFileSizeLimit nonFatal;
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

/// Checks the guards of all the memory that a finished launch could reach.
Error checkReachableGuards(const MemoryDevice &device, const LaunchOp &launch) {
  for (const std::uint32_t index : launch.kernel->memoryParameters) {
    const Allocation &named = *Allocation::fromHandleAddress(launch.launch.addresses[index]);
    if (named.guardBytes > 0)
      if (Error error = checkGuards(named, fmt::format("the buffer in argument {}", index + 1)))
        return error;
  }
  return checkWatchedGuards(device);
}

/// A GPU faults in the same way for any bad address, so this is all that can be said of one. Code
/// that se-compile made for OpenCL has checks of its own.
Error noteDynamicShared(const Error &fault, const LaunchOp &op) {
  const auto declaresIt = [](const std::shared_ptr<const TranslationUnit> &unit) {
    const std::string_view text = unit->text;
    for (std::size_t at = 0; (at = text.find("__shared__", at + 1)) != text.npos;) {
      const std::size_t start = text.find_last_of(";{}", at) + 1;
      if (text.substr(start, text.find(';', at) - start).find("extern") != text.npos)
        return true;
    }
    return false;
  };
  const KernelImpl &kernel = *op.kernel;
  if (fault.getCode() != ErrorCode::DeviceFault || kernel.device->info.kind == DeviceKind::CPU ||
      kernel.hidden ||
      (op.launch.sharedBytes == 0 && std::ranges::none_of(kernel.module->getUnits(), declaresIt)))
    return fault;
  return fail(fault.getCode(),
              "{}; the kernel may have gone past its dynamic shared memory, of which it was given "
              "{} bytes",
              fault.getMessage(), op.launch.sharedBytes);
}

/// Waits for an operation that was just issued, so that a fault has its name.
Error checkNow(StreamImpl &stream, const Operation &operation) {
  const DriverDevice &device = stream.device;
  // Behind a hold, the wait could be for the caller itself.
  if (device.holds.isAnyHeld() || std::holds_alternative<RecordOp>(operation) ||
      std::holds_alternative<WaitOp>(operation))
    return Error::success();
  const std::string name = describe(operation);
  const auto *launch = std::get_if<LaunchOp>(&operation);
  if (Error error = device.call(name, device.api.device.blockHostUntilDone, stream.getHandle()))
    return launch ? noteDynamicShared(error, *launch) : error;
  return launch
             ? addContext(name + " on " + device.id(), checkReachableGuards(stream.device, *launch))
             : Error::success();
}

} // namespace

Error Tracer::issueTimed(StreamImpl &stream, const Operation &operation) {
  if (!timeline_ || std::holds_alternative<RecordOp>(operation))
    return issueToPlugin(stream, operation);
  const DriverDevice &device = stream.device;
  const SeInteropTable &profiler = device.api.interop;
  const bool ranged = profiler.pushRange && profiler.popRange;
  DeviceTimeline::Pending pending = timeline_->begin(stream, describeSpan(stream, operation));
  if (ranged)
    profiler.pushRange(device.handle, pending.span.name.c_str());
  Error error = issueToPlugin(stream, operation);
  if (ranged)
    profiler.popRange(device.handle);
  if (!error)
    attempt([&] { timeline_->end(stream, std::move(pending)); });
  return error;
}

void Tracer::reportTransfer(const TransferNote &note) noexcept {
  const auto [source, destination, bytes] = note;
  if (!getSettings().logTransfers)
    return;
  if (source && destination)
    log("transfer D2D {} bytes from {} to {}", bytes, source->id(), destination->id());
  else if (source)
    log("transfer D2H {} bytes from {}", bytes, source->id());
  else
    log("transfer H2D {} bytes to {}", bytes, destination->id());
}

void Tracer::reportCompile(const DriverDevice &device, std::string_view name, bool cacheHit,
                           Clock::time_point start) noexcept {
  const Clock::time_point end = Clock::now();
  if (getSettings().logCompiles)
    log("compile '{}' on {}: {} in {:.1f} ms", name, device.id(),
        cacheHit ? "taken from the cache" : "built",
        std::chrono::duration<double, std::milli>(end - start).count());
  if (file_)
    attempt([&] {
      file_->write({&device, 0, fmt::format("{} {}", cacheHit ? "load cached" : "compile", name),
                    "compile", 0, start, end});
    });
}

Error Tracer::issue(StreamImpl &stream, const Operation &operation) noexcept {
  // A graph is replayed step by step, so that each step is seen.
  if (const auto *op = std::get_if<SegmentOp>(&operation)) {
    for (const Operation &step : op->segment->operations)
      if (Error error = issue(stream, step))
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
    const Error error = issueTimed(stream, operation);
    return error || !settings.debug ? error : checkNow(stream, operation);
  });
}

void Tracer::reportHostWork(const DriverDevice &device, std::uint64_t stream, std::string_view name,
                            Clock::time_point start) noexcept {
  if (file_)
    attempt([&] {
      file_->write(
          {&device, stream, std::string(name), "host", 0, start, Clock::now(), /*onHost=*/true});
    });
}

Expected<Tracer *> Tracer::get() {
  static const auto *const outcome = new Expected<Tracer *>([]() -> Expected<Tracer *> {
    const Settings &settings = getSettings();
    if (!settings.observesStreams() && !settings.logTransfers && !settings.logCompiles)
      return nullptr;
    auto tracer = std::make_unique<Tracer>();
    if (settings.traceFile.empty())
      return tracer.release();
    Expected<std::unique_ptr<TraceFile>> file = TraceFile::open(settings.traceFile);
    if (!file)
      return file.takeError();
    tracer->timeline_ = std::make_unique<DeviceTimeline>(**file);
    tracer->file_ = std::move(*file);
    return tracer.release();
  }());
  return *outcome;
}

void Tracer::flush() noexcept {
  if (timeline_)
    attempt([&] { timeline_->flush(); });
}

} // namespace streamexecutor::detail
