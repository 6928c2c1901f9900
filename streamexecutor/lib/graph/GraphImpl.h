#pragma once

#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

struct GraphVersion;

/// What a Graph handle shares: its latest version. A replay keeps the version that it started with.
class GraphImpl {
public:
  explicit GraphImpl(MemoryDevice &owner) noexcept : device(owner) {}

  /// Makes the first version, or else an update, which must have the same steps.
  Error record(std::string_view operation, const std::function<void(Stream &)> &steps);
  /// Replays it, or on a recording stream, adds its steps.
  Error launch(StreamImpl &stream) const;
  std::string toGraphviz() const;

  MemoryDevice &device;

private:
  std::shared_ptr<const GraphVersion> getVersion() const noexcept;

  mutable SpinLock lock_;
  std::shared_ptr<const GraphVersion> version_ SE_GUARDED_BY(lock_);
};

} // namespace streamexecutor::detail
