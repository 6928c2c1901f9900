#pragma once

#include "graph/Recording.h"
#include "stream/StreamImpl.h"

#include <functional>

namespace streamexecutor::detail {

/// Calls `record` with a recording stream, and gives what it queued there.
Expected<Recording> recordGraph(DeviceImpl &device, const std::function<void(Stream &)> &record);

/// Adds a step that does nothing, if the stream is recording.
Error recordEmptyCall(StreamImpl &stream, std::string_view name);

/// The recording half of a stream: one chain of steps in a recording that its forks share.
class GraphBranch {
public:
  struct Shared;
  GraphBranch(std::shared_ptr<Shared> shared, std::vector<std::uint32_t> tails) noexcept
      : shared_(std::move(shared)), tails_(std::move(tails)) {}

  /// All branches fail together.
  std::shared_ptr<Failure> getFailure() const noexcept;

  Error add(Operation &&operation, const Uses &uses);
  Error addEmpty(std::string_view name);
  /// Adds all of another graph's steps.
  Error add(const Recording &nested);
  /// What the next copy moves, for the counts and for the order of host memory at replay.
  void noteCopy(const TransferNote &note, const SeCopy &copy);
  Error retain(Allocation &memory);

  Expected<std::unique_ptr<GraphBranch>> fork() const;
  Error join(GraphBranch &branch);

private:
  template <typename Change> Error change(Change &&apply) const;

  void addCall(Recording &recording, std::string name, std::uint32_t operationCount);

  const std::shared_ptr<Shared> shared_;
  std::vector<std::uint32_t> tails_; ///< The calls that the next one follows, ascending.
  bool joined_ = false;
};

} // namespace streamexecutor::detail
