#include "queue/StreamRegistry.h"

#include "support/Process.h"

namespace streamexecutor::detail {

StreamRegistry::StreamRegistry(MemoryDevice &device, Observer *observer)
    : device_(device), observer_(observer) {
  if (device.runsHostCode && device.api.stream.getRunningStream)
    watchKernelsOf(device);
}

StreamImpl &StreamRegistry::take() {
  const Lock lock(mutex_);
  if (unused_)
    return *std::exchange(unused_, unused_->nextUnused);
  auto *stream = new StreamImpl(device_, observer_);
  device_.addTimeline(*stream);
  return *stream;
}

void StreamRegistry::giveBack(StreamImpl &stream) noexcept {
  const Lock lock(mutex_);
  stream.nextUnused = std::exchange(unused_, &stream);
}

Stream StreamRegistry::open(SeStream *handle, bool foreign) {
  StreamImpl *stream = nullptr;
  try {
    stream = &take();
    stream->open(handle, foreign);
  } catch (...) {
    if (stream)
      giveBack(*stream);
    device_.api.device.destroyStream(device_.handle, handle);
    throw;
  }
  return Access::make<Stream>(
      std::shared_ptr<StreamImpl>(stream, [this](StreamImpl *dropped) { drop(*dropped); }));
}

void StreamRegistry::drop(StreamImpl &stream) noexcept {
  if (isForked())
    return;
  if (isExiting()) {
    auto deadline = getExitDeadline();
    return stream.backlog.waitAtExit(stream.getSubmitted(), deadline);
  }
  const auto close = [this, &stream] {
    stream.close();
    giveBack(stream);
    dropped_.remove(1);
  };
  Lock borrowed(stream.borrowMutex);
  const Ticket last = stream.getEnd();
  borrowed.unlock();
  if (stream.isForeign())
    consumeError(stream.wait(last));
  stream.errors.getFailure()->setState(Failure::State::Dropped);
  dropped_.add(1);
  device_.reaper.add(Stamp{&stream, last}, {.call = close, .mayWaitForDevice = false});
}

void StreamRegistry::trim() noexcept {
  Lock lock(mutex_);
  StreamImpl *next = std::exchange(unused_, nullptr);
  lock.unlock();
  while (next) {
    StreamImpl &stream = *std::exchange(next, next->nextUnused);
    stream.staging.freeRing();
    giveBack(stream);
  }
}

bool StreamRegistry::drain() const noexcept {
  bool waited = false;
  auto deadline = getExitDeadline();
  device_.forEachTimeline([&](Timeline &stream) {
    // Not for foreign work: the owner of a wrapped stream may have destroyed it by now.
    if (const Ticket end = stream.getSubmitted(); !stream.isComplete(end)) {
      static_cast<StreamImpl &>(stream).backlog.waitAtExit(end, deadline);
      waited = waited || stream.isComplete(end);
    }
  });
  return waited;
}

std::uint64_t StreamRegistry::countLaunches() const noexcept {
  std::uint64_t launches = 0;
  device_.forEachTimeline([&](Timeline &stream) {
    launches += static_cast<StreamImpl &>(stream).submitter.getLaunchCount();
  });
  return launches;
}

} // namespace streamexecutor::detail
