#include "stream/StreamRegistry.h"

#include "graph/GraphRecorder.h"
#include "stream/Reaper.h"
#include "support/Process.h"

namespace streamexecutor::detail {

StreamImpl &StreamRegistry::take() {
  const std::lock_guard lock(mutex_);
  if (free_)
    return *std::exchange(free_, free_->nextFree);
  auto *stream = new StreamImpl(device_);
  stream->nextInRegistry = first_;
  first_ = stream;
  return *stream;
}

void StreamRegistry::giveBack(StreamImpl &stream) noexcept {
  const std::lock_guard lock(mutex_);
  stream.nextFree = std::exchange(free_, &stream);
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
    return stream.waitAtExit(deadline);
  }
  const auto close = [this, &stream] {
    stream.close();
    giveBack(stream);
  };
  const Ticket last = stream.getEnd();
  if (stream.isForeign())
    consumeError(stream.wait(last));
  StampList end;
  end.claim(&stream).ticket = last;
  if (stream.isComplete(last))
    close();
  else
    device_.reaper->add(&end, close);
}

bool StreamRegistry::isIdle() const noexcept {
  for (const StreamImpl *stream = first_.load(); stream; stream = stream->nextInRegistry)
    if (!stream->isComplete(stream->getEnd()))
      return false;
  return true;
}

bool StreamRegistry::drain() const noexcept {
  bool waited = false;
  auto deadline = getExitDeadline();
  forEach([&](StreamImpl &stream) {
    if (const Ticket end = stream.getOwnEnd(); !stream.isComplete(end)) {
      stream.waitAtExit(deadline);
      waited = waited || stream.isComplete(end);
    }
  });
  return waited;
}

std::uint64_t StreamRegistry::countLaunches() const noexcept {
  std::uint64_t launches = 0;
  forEach([&](const StreamImpl &stream) { launches += stream.getLaunchCount(); });
  return launches;
}

} // namespace streamexecutor::detail
