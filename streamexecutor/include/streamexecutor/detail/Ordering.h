/// \file
/// What the arrays order their streams with. An event would pass on any error of the earlier
/// stream. These pass on only the error of work that was to write what is read.
#pragma once

#include <streamexecutor/Stream.h>

namespace streamexecutor::detail {

/// The work that a stream had queued at some time. It does not keep the stream open.
class StreamMark {
public:
  /// The stream is not empty and not recording.
  explicit StreamMark(const Stream &stream) noexcept;

  /// Tells the stream from all others.
  std::uint64_t getSerial() const noexcept { return serial_; }
  /// Whether all that the stream has queued by now is done. Does not wait.
  bool isStreamIdle() const noexcept;
  /// Whether the marked work may yet turn out to fail without harm to other streams.
  bool mayYetFail() const noexcept;
  /// Makes `stream` wait for all that the marked stream has queued by now, whatever its outcome.
  void makeWait(Stream &stream) const noexcept;

private:
  std::uint64_t getEnd() const noexcept;
  /// Calls `use(stream)` unless the stream has been dropped, and says whether it did.
  template <typename Use> bool ifOpen(Use use) const;

  std::weak_ptr<StreamImpl> handle_;
  StreamImpl *stream_;
  std::uint64_t serial_;
  std::uint64_t ticket_;
  bool isForeign_;
};

/// Fails `stream` at this point if another stream's work was to write some of these bytes, and did
/// not. `mayYetFail` says that it waits for such work, whose outcome is not known yet.
void thenRequireWritten(Stream &stream, const GlobalDeviceMemoryBase &memory, BytePart bytes,
                        bool mayYetFail) noexcept;
/// If the stream has failed, notes that it was to write these bytes.
void noteUnwritten(const Stream &stream, const GlobalDeviceMemoryBase &memory,
                   BytePart bytes) noexcept;

} // namespace streamexecutor::detail
