#pragma once

#include "graph/Recording.h"
#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

/// Calls `record` with a recording stream, and gives what it queued there.
Expected<Recording> recordGraph(MemoryDevice &device, const std::function<void(Stream &)> &record);

/// The recording half of a stream: one chain of steps in a recording that its forks share.
class GraphBranch final : public Recorder {
public:
  struct Shared;
  GraphBranch(std::shared_ptr<Shared> shared, std::vector<std::uint32_t> tails) noexcept
      : shared_(std::move(shared)), tails_(std::move(tails)) {}

  /// Null unless the stream is recording.
  static GraphBranch *of(const StreamImpl &stream) noexcept {
    return static_cast<GraphBranch *>(stream.recorder.get());
  }

  Error add(Operation &&operation, const Uses &uses) override;
  Error addEmpty(std::string_view name) override;
  void noteCopy(const TransferNote &note, const SeCopy &copy) override;
  /// Adds all of another graph's steps.
  Error add(const Recording &nested);
  Error retain(Allocation &memory);

  /// A stream that records a new branch from here.
  Expected<Stream> fork(MemoryDevice &device);
  Error join(GraphBranch &branch);

private:
  /// Calls `apply` with the recording, under the lock that guards it and every branch.
  template <typename Change> Error change(Change &&apply) const;

  /// Adds `call` after the tails, and makes it the only one.
  void append(Recording &recording, Recording::Call call);
  void addCall(Recording &recording, std::string name, std::uint32_t operationCount);
  /// Leaves at most one tail, for several calls to follow.
  void joinTails(Recording &recording);

  const std::shared_ptr<Shared> shared_;
  std::vector<std::uint32_t> tails_; ///< The calls that the next one follows, in any order.
  bool joined_ = false;
};

} // namespace streamexecutor::detail
