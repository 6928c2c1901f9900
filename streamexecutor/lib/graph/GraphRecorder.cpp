#include "graph/GraphRecorder.h"

#include "memory/CopyShape.h"
#include "memory/Registration.h"

#include <streamexecutor/detail/CurrentRecording.h>

#include <set>

namespace streamexecutor::detail {

struct GraphBranch::Shared {
  Mutex mutex;
  Recording recording;
  std::set<std::weak_ptr<Registration>, std::owner_less<>> knownHost;
  /// All branches fail together.
  const std::shared_ptr<Failure> failure = std::make_shared<Failure>();
  bool ended SE_GUARDED_BY(mutex) = false;

  void keep(Allocation &memory) {
    recording.memory.try_emplace(&memory, AllocationRef::share(&memory));
  }
  void keep(const Recording::HostUse &use) {
    if (knownHost.insert(use.registration).second)
      recording.host.push_back(use);
  }
};

namespace {

constinit thread_local Stream *currentRecording = nullptr;

Stream makeRecordingStream(MemoryDevice &device, const std::shared_ptr<GraphBranch::Shared> &shared,
                           const std::vector<std::uint32_t> &tails) {
  return Access::make<Stream>(std::make_shared<StreamImpl>(
      device, std::make_unique<GraphBranch>(shared, tails), shared->failure));
}

} // namespace

template <typename Change> Error GraphBranch::change(Change &&apply) const {
  const Lock lock(shared_->mutex);
  if (shared_->ended)
    return invalid("this stream's graph is finished, so nothing more can be recorded on it");
  if (joined_)
    return invalid("this branch was joined, so nothing more can be recorded on it");
  apply(shared_->recording);
  return Error::success();
}

Error GraphBranch::add(Operation &&operation, const Uses &uses) {
  return change([&](Recording &recording) {
    for (Allocation *memory : uses.memory)
      shared_->keep(*memory);
    for (Registration *host : uses.host)
      shared_->keep({host->weak_from_this(), host->allocated ? host->shared_from_this() : nullptr});
    std::string name = uses.call.empty() ? describe(operation) : std::string(uses.call);
    recording.operations.push_back(std::move(operation));
    // If another thread's branch came between, the rest of the call is a step of its own.
    if (uses.continuesCall && tails_.size() == 1 && tails_[0] + 1 == recording.calls.size() &&
        !recording.calls.back().isJoin())
      ++recording.calls.back().operationCount;
    else
      addCall(recording, std::move(name), 1);
    Recording::Call &call = recording.calls.back();
    call.memory.insert(call.memory.end(), uses.memory.begin(), uses.memory.end());
    call.host.insert(call.host.end(), uses.host.begin(), uses.host.end());
    call.writes.insert(call.writes.end(), uses.writes.begin(), uses.writes.end());
  });
}

Error GraphBranch::addEmpty(std::string_view name) {
  return change([&](Recording &recording) { addCall(recording, std::string(name), 0); });
}

void GraphBranch::append(Recording &recording, Recording::Call call) {
  removeDuplicates(tails_);
  call.after = tails_;
  recording.calls.push_back(std::move(call));
  tails_.assign(1, static_cast<std::uint32_t>(recording.calls.size() - 1));
}

void GraphBranch::addCall(Recording &recording, std::string name, std::uint32_t operationCount) {
  const auto first = static_cast<std::uint32_t>(recording.operations.size() - operationCount);
  append(recording, {.step = ++recording.stepCount,
                     .name = std::move(name),
                     .firstOperation = first,
                     .operationCount = operationCount});
}

void GraphBranch::joinTails(Recording &recording) {
  removeDuplicates(tails_);
  if (tails_.size() > 1)
    append(recording, {.firstOperation = static_cast<std::uint32_t>(recording.operations.size())});
}

Error GraphBranch::add(const Recording &nested) {
  return change([&](Recording &recording) {
    joinTails(recording);
    const auto firstCall = static_cast<std::uint32_t>(recording.calls.size());
    const auto firstOperation = static_cast<std::uint32_t>(recording.operations.size());
    const auto extend = [](auto &all, const auto &more) {
      all.insert(all.end(), more.begin(), more.end());
    };
    extend(recording.operations, nested.operations);
    extend(recording.transfers, nested.transfers);
    extend(recording.hostDestinations, nested.hostDestinations);
    recording.memory.insert(nested.memory.begin(), nested.memory.end());
    for (const Recording::HostUse &use : nested.host)
      shared_->keep(use);

    std::vector<bool> isFollowed(nested.calls.size());
    for (Recording::Call call : nested.calls) {
      for (std::uint32_t &earlier : call.after) {
        isFollowed[earlier] = true;
        earlier += firstCall;
      }
      if (call.after.empty())
        call.after = tails_;
      call.firstOperation += firstOperation;
      if (!call.isJoin())
        call.step = ++recording.stepCount;
      recording.calls.push_back(std::move(call));
    }
    if (!nested.calls.empty())
      tails_.clear();
    for (std::uint32_t i = 0; i < nested.calls.size(); ++i)
      if (!isFollowed[i])
        tails_.push_back(firstCall + i);
  });
}

void GraphBranch::noteCopy(const TransferNote &note, const SeCopy &copy) {
  // If this is refused, so is the copy itself.
  consumeError(change([&](Recording &recording) {
    recording.transfers.push_back(note);
    if (copy.direction == SE_COPY_D2H)
      recording.hostDestinations.push_back(getHostRows(copy));
  }));
}

Error GraphBranch::retain(Allocation &memory) {
  return change([&](Recording &) { shared_->keep(memory); });
}

Expected<Stream> GraphBranch::fork(MemoryDevice &device) {
  Stream branch;
  if (Error error = change([&](Recording &recording) {
        joinTails(recording);
        branch = makeRecordingStream(device, shared_, tails_);
      }))
    return error;
  return branch;
}

Error GraphBranch::join(GraphBranch &branch) {
  if (branch.shared_ != shared_ || &branch == this)
    return invalid("thenJoin takes another branch of the same recording");
  Error refused;
  const Error error = change([&](Recording &) {
    if (std::exchange(branch.joined_, true))
      refused = invalid("thenJoin: the branch was joined already");
    // The shorter list is the one to copy, or a chain of joins would take quadratic time.
    std::vector<std::uint32_t> other = std::exchange(branch.tails_, {});
    if (other.size() > tails_.size())
      other.swap(tails_);
    tails_.insert(tails_.end(), other.begin(), other.end());
  });
  return error ? error : refused;
}

Stream *getCurrentRecording() noexcept { return currentRecording; }

Expected<Recording> recordGraph(MemoryDevice &device, const std::function<void(Stream &)> &record) {
  if (!record)
    return invalid("the function that records the graph is empty");
  const auto shared = std::make_shared<GraphBranch::Shared>();
  Stream stream = makeRecordingStream(device, shared, {});
  Stream *const outer = std::exchange(currentRecording, &stream);
  const Error thrown = guard([&] {
    record(stream);
    return Error::success();
  });
  currentRecording = outer;
  Lock lock(shared->mutex);
  shared->ended = true;
  Recording recording = std::move(shared->recording);
  lock.unlock();
  if (Error error = shared->failure->get())
    return error;
  if (thrown)
    return addContext("the function that records the graph threw", thrown);
  return recording;
}

} // namespace streamexecutor::detail
