/// \file
/// Checked work that owns its arguments, so that it can wait in a backlog or stand in a graph.
/// Memory is named by raw handles: stamps, or the graph, keep it alive.
#pragma once

#include "code/KernelImpl.h"
#include "memory/MemoryDevice.h"
#include "queue/Writes.h"

#include <span>
#include <variant>

namespace streamexecutor::detail {

class EventRecord;
class Registration;
class Segment;
class StreamImpl;

/// The memory that an operation names.
struct Uses {
  std::span<Allocation *const> memory{};
  std::span<Registration *const> host{};
  /// For a graph: the user's call, if the operation does not show it, and whether an operation of
  /// that call came just before. An emulated fill is several copies.
  std::string_view call{};
  bool continuesCall = false;
  Writes writes{}; ///< What it writes of `memory`.
};

struct LaunchOp {
  /// Copies the arrays and the values that `borrowed` points to.
  LaunchOp(std::shared_ptr<const KernelImpl> launched, const SeLaunch &borrowed);

  std::shared_ptr<const KernelImpl> kernel;
  SeLaunch launch;
  std::shared_ptr<std::byte[]> storage;
};

struct CopyOp {
  SeCopy copy;
};

struct FillOp {
  static constexpr std::size_t maxPatternBytes = 128;
  SeFill getFill() const noexcept {
    return {SE_FILL_SIZE, patternBytes, pattern.data(), memory, offset, bytes};
  }

  SeMemory *memory;
  std::uint64_t offset;
  std::uint64_t bytes;
  std::uint32_t patternBytes;
  alignas(16) std::array<std::byte, maxPatternBytes> pattern;
};

struct RecordOp {
  std::shared_ptr<EventRecord> record;
};

/// Whether a stream that waits for another takes on its error.
enum class PassesError : bool { No, Yes };

/// A wait on the device, for a record that the plugin already has.
struct WaitOp {
  std::shared_ptr<EventRecord> record;
  PassesError passesError;
};

/// Work for the host, between the operation before it and the one after.
struct TaskOp {
  /// An Order is a wait that passes on no error, such as that for a block's previous owner. Other
  /// streams rely on it having been made, so once queued it is never skipped.
  enum class Kind { Callback, Copy, Wait, Order };
  template <typename Function> static TaskOp make(Kind kind, Function function) {
    return {kind, std::make_shared<CallbackFor<Function>>(std::move(function))};
  }

  std::string_view getName() const noexcept {
    return kind == Kind::Callback ? "callback"
           : kind == Kind::Copy   ? "copy through the host"
                                  : "wait";
  }

  Kind kind;
  std::shared_ptr<Callback> function;
  std::size_t ownedBytes = 0; ///< Counts towards the backlog's limit.
};

struct SegmentOp {
  std::shared_ptr<const Segment> segment;
};

using Operation = std::variant<LaunchOp, CopyOp, FillOp, RecordOp, WaitOp, TaskOp, SegmentOp>;

/// Hands anything but a task to the plugin. No other thread may be queuing work on the stream.
Error issueToPlugin(StreamImpl &stream, const Operation &operation) noexcept;

/// Whether it leaves the backlog for the plugin or the worker even if the stream has failed.
bool isNeverSkipped(const Operation &operation) noexcept;

std::string describeLaunch(const KernelImpl &kernel);
[[gnu::cold]] Error launchFailure(const KernelImpl &kernel, SeStatus status) noexcept;

/// For people: "launch of 'blur'", "copy H2D", "callback".
std::string describe(const Operation &operation);

} // namespace streamexecutor::detail
