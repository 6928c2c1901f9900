/// \file
/// How the layers above plug into a stream.
#pragma once

#include "queue/Operation.h"

namespace streamexecutor::detail {

/// Stands between a stream and its plugin, to log, time or check each operation. trace/ has one.
class Observer {
public:
  virtual ~Observer() = default;
  /// Calls issueToPlugin, with whatever it does around that.
  virtual Error issue(StreamImpl &stream, const Operation &operation) noexcept = 0;
};

/// Takes the operations of a stream that records instead of running. graph/ has one.
class Recorder {
public:
  virtual ~Recorder() = default;
  virtual Error add(Operation &&operation, const Uses &uses) = 0;
  virtual Error addEmpty(std::string_view name) = 0;
  /// What the next copy moves, for the counts and for the order of host memory at replay.
  virtual void noteCopy(const TransferNote &note, const SeCopy &copy) = 0;
};

/// Recorded operations that are issued as one. graph/ makes them.
class Segment {
public:
  virtual ~Segment() = default;
  virtual Error issue(StreamImpl &stream) const noexcept = 0;

  std::vector<Operation> operations; ///< In an order that one stream may run them in.
  std::uint64_t launchCount = 0;
};

} // namespace streamexecutor::detail
