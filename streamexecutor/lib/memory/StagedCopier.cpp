#include "memory/StagedCopier.h"

#include "memory/CopyShape.h"
#include "stream/EventPool.h"

#include <pthread.h>

#include <cstring>
#include <thread>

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
  explicit Lane(DeviceImpl &device) noexcept : device_(device) {}

  /// Gets what the lane needs, on first use.
  bool isReady() noexcept {
    void *memory = nullptr;
    SeStream *stream = nullptr;
    if (!buffers_ && device_.holds == 0 &&
        device_.api.memory.allocatePinned(device_.handle, 2 * largestPiece, &memory) == SE_OK)
      buffers_ = static_cast<std::byte *>(memory);
    if (!stream_ && device_.api.device.createStream(device_.handle, 0, &stream) == SE_OK)
      stream_ = stream;
    return buffers_ && stream_;
  }

  Error run(Job &job) noexcept {
    std::array<Flight, 2> flights;
    Error error;
    std::size_t turn = 0;
    for (; !error; turn ^= 1) {
      if ((error = finish(flights[turn])))
        break;
      const std::optional<SeCopy> piece = job.take();
      if (!piece)
        break;
      error = start(flights[turn], *piece, buffers_ + turn * largestPiece);
    }
    if (!error)
      error = finish(flights[turn ^ 1]);
    if (error) {
      device_.api.device.blockHostUntilDone(device_.handle, stream_);
      device_.api.device.destroyStream(device_.handle, std::exchange(stream_, nullptr));
    }
    return error;
  }

private:
  struct Flight {
    PooledEvent done;
    SeCopy piece{};
    const std::byte *buffer = nullptr;
  };

  Error start(Flight &flight, const SeCopy &piece, std::byte *buffer) noexcept {
    const bool upload = piece.direction == SE_COPY_H2D;
    if (upload)
      std::memcpy(buffer, piece.source, piece.rowBytes);
    if (Error error = issueCopy(device_, stream_,
                                upload ? withPackedSource(piece, buffer)
                                       : withPackedDestination(piece, buffer)))
      return error;
    Expected<PooledEvent> done = device_.events->record(stream_, /*timed=*/false);
    if (done)
      flight = {std::move(*done), piece, buffer};
    return done.takeError();
  }

  static Error finish(Flight &flight) noexcept {
    const PooledEvent done = std::move(flight.done);
    if (!done)
      return Error::success();
    Error error = done.wait();
    if (!error && flight.piece.direction == SE_COPY_D2H)
      std::memcpy(flight.piece.destination, flight.buffer, flight.piece.rowBytes);
    return error;
  }

  DeviceImpl &device_;
  SeStream *stream_ = nullptr;
  std::byte *buffers_ = nullptr;
};

StagedCopier::StagedCopier(DeviceImpl &device) noexcept : device_(device) {}
StagedCopier::~StagedCopier() = default;

void StagedCopier::startHelpers(std::size_t count) noexcept {
  try {
    for (; helpers_ < count; ++helpers_)
      std::thread([this] { help(); }).detach();
  } catch (const std::exception &) {
    // Fewer threads only make it slower.
  }
}

void StagedCopier::help() noexcept {
  pthread_setname_np(pthread_self(), "se-copy");
  Lane lane(device_);
  std::unique_lock lock(mutex_);
  for (;;) {
    posted_.wait(lock, [&] { return openSeats_ > 0; });
    --openSeats_;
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
  const std::lock_guard oneJob(jobMutex_);
  if (!ownLane_)
    ownLane_ = std::make_unique<Lane>(device_);
  if (!ownLane_->isReady())
    return std::nullopt;

  static const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  const std::size_t lanes = std::min({maxLanes, cores, copy.rowBytes / (2 * smallestPiece) + 1});
  Job job{copy,
          std::clamp(std::bit_floor(copy.rowBytes / (4 * lanes)), smallestPiece, largestPiece)};
  startHelpers(lanes - 1);
  std::unique_lock lock(mutex_);
  job_ = &job;
  openSeats_ = lanes - 1;
  lock.unlock();
  posted_.notify_all();

  const Error error = ownLane_->run(job);
  lock.lock();
  openSeats_ = 0;
  left_.wait(lock, [&] { return working_ == 0; });
  return error ? error : job.error;
}

} // namespace streamexecutor::detail
