#include "memory/StagedCopier.h"

#include "memory/CopyShape.h"
#include "support/Process.h"

#include <cstring>

namespace streamexecutor::detail {
namespace {

constexpr std::size_t maxLanes = 12;
constexpr std::size_t largestPiece = std::size_t{2} << 20;
constexpr std::size_t smallestPiece = std::size_t{256} << 10;

} // namespace

struct StagedCopier::Job {
  /// The next piece that no lane has taken.
  std::optional<SeCopy> take() noexcept {
    const std::size_t start = next.fetch_add(pieceBytes);
    if (start >= copy.rowBytes)
      return std::nullopt;
    return getPart(copy, start, std::min(pieceBytes, copy.rowBytes - start));
  }

  const SeCopy &copy;
  const std::size_t pieceBytes;
  std::atomic<std::size_t> next{0};
  Error error{}; ///< Guarded by the copier's mutex.
};

/// A stream and two pinned buffers: while the bus moves one, the thread copies the other.
class StagedCopier::Lane {
public:
  explicit Lane(DriverDevice &device) noexcept : device_(device) {}

  /// Gets what the lane needs, on first use.
  bool isReady() noexcept {
    void *memory = nullptr;
    SeStream *stream = nullptr;
    if (!buffers_ && !device_.holds.isAnyHeld() &&
        device_.api.memory.allocatePinned(device_.handle, 2 * largestPiece, &memory) == SE_OK)
      buffers_ = static_cast<std::byte *>(memory);
    if (!stream_ && device_.api.device.createStream(device_.handle, 0, &stream) == SE_OK)
      stream_ = stream;
    return buffers_ && stream_;
  }

  Error run(Job &job) noexcept {
    std::array<PendingPiece, 2> pieces;
    Error error;
    std::size_t side = 0;
    for (; !error; side ^= 1) {
      if ((error = finish(pieces[side])))
        break;
      const std::optional<SeCopy> piece = job.take();
      if (!piece)
        break;
      error = start(pieces[side], *piece, buffers_ + side * largestPiece);
    }
    if (!error)
      error = finish(pieces[side ^ 1]);
    if (error) {
      device_.api.device.blockHostUntilDone(device_.handle, stream_);
      device_.api.device.destroyStream(device_.handle, std::exchange(stream_, nullptr));
    }
    return error;
  }

private:
  struct PendingPiece {
    PooledEvent done;
    SeCopy piece{};
    const std::byte *buffer = nullptr;
  };

  Error start(PendingPiece &pending, const SeCopy &piece, std::byte *buffer) noexcept {
    const bool upload = piece.direction == SE_COPY_H2D;
    if (upload)
      std::memcpy(buffer, piece.source, piece.rowBytes);
    if (Error error = issueCopy(device_, stream_,
                                upload ? withPackedSource(piece, buffer)
                                       : withPackedDestination(piece, buffer)))
      return error;
    Expected<PooledEvent> done = device_.events.record(stream_, /*timed=*/false);
    if (done)
      pending = {std::move(*done), piece, buffer};
    return done.takeError();
  }

  static Error finish(PendingPiece &pending) noexcept {
    const PooledEvent done = std::move(pending.done);
    if (!done)
      return Error::success();
    Error error = done.wait();
    if (!error && pending.piece.direction == SE_COPY_D2H)
      std::memcpy(pending.piece.destination, pending.buffer, pending.piece.rowBytes);
    return error;
  }

  DriverDevice &device_;
  SeStream *stream_ = nullptr;
  std::byte *buffers_ = nullptr;
};

StagedCopier::StagedCopier(DriverDevice &device) noexcept : device_(device) {}
StagedCopier::~StagedCopier() = default;

void StagedCopier::startHelpers(std::size_t count) noexcept {
  try {
    for (; helpers_ < count; ++helpers_)
      startThread("se-copy", [this] { help(); });
  } catch (const std::exception &) {
    // Fewer threads only make it slower.
  }
}

void StagedCopier::help() noexcept {
  Lane lane(device_);
  Lock lock(mutex_);
  for (;;) {
    while (wantedHelpers_ == 0)
      posted_.wait(lock);
    --wantedHelpers_;
    ++working_;
    Job &job = *job_;
    lock.unlock();
    const Error error = lane.isReady() ? lane.run(job) : Error::success();
    lock.lock();
    job.error = job.error ? job.error : error;
    if (--working_ == 0)
      left_.notify_one();
  }
}

std::optional<Error> StagedCopier::copy(const SeCopy &copy) {
  const Lock oneJob(jobMutex_);
  if (!ownLane_)
    ownLane_ = std::make_unique<Lane>(device_);
  if (!ownLane_->isReady())
    return std::nullopt;

  static const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  const std::size_t lanes = std::min({maxLanes, cores, copy.rowBytes / (2 * smallestPiece) + 1});
  Job job{copy,
          std::clamp(std::bit_floor(copy.rowBytes / (4 * lanes)), smallestPiece, largestPiece)};
  startHelpers(lanes - 1);
  Lock lock(mutex_);
  job_ = &job;
  wantedHelpers_ = lanes - 1;
  lock.unlock();
  posted_.notify_all();

  const Error error = ownLane_->run(job);
  lock.lock();
  wantedHelpers_ = 0;
  while (working_ > 0)
    left_.wait(lock);
  return error ? error : job.error;
}

} // namespace streamexecutor::detail
