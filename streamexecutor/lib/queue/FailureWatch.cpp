#include "code/SharedOverrun.h"
#include "queue/StreamImpl.h"

#include <streamexecutor/detail/BadIndex.h>

#include <cstring>

namespace streamexecutor::detail {
namespace {

constexpr std::size_t copiesInBlock = 1024;
constexpr std::string_view watching = "watching for a kernel's failure";

Error describeBadIndex(const compiler::FailureRecord &record, const MemoryDevice &device) {
  BadIndex bad;
  static_assert(sizeof bad <= sizeof record);
  std::memcpy(&bad, &record, sizeof bad);
  const bool isNegative = bad.isSigned != 0 && static_cast<std::int64_t>(bad.index) < 0;
  return invalid("{} on {}: the index at position {} is {}{}, out of range of {} elements",
                 getName(bad.use), device.id(), bad.position, isNegative ? "-" : "",
                 isNegative ? 0 - bad.index : bad.index, bad.size);
}

} // namespace

Error FailureWatch::prepare() {
  const MemoryDevice &device = stream_.device;
  queueOwedCopy();
  isUsed_.store(true, std::memory_order_release);
  const auto hasSpare = [&] {
    const Lock lock(lock_);
    return !spareCopies_.empty();
  };
  if (!hasSpare())
    if (Error error = dropPassedReports(); error || (!hasSpare() && (error = addCopies())))
      return error;
  if (isZeroed_)
    return Error::success();
  if (SeMemory *made = nullptr; !record_) {
    if (Error error = device.call(watching, device.api.device.allocate, sizeof(Record), &made))
      return error;
    record_ = made;
  }
  Error error = device.call(watching, device.api.device.copyH2D, stream_.getHandle(), zero_,
                            record_, 0U, sizeof(Record));
  isZeroed_ = !error;
  return error;
}

/// They are pinned where the device pins, since a copy of other memory may wait for the stream.
Error FailureWatch::addCopies() {
  const MemoryDevice &device = stream_.device;
  blocks_.reserve(blocks_.size() + 1);
  Lock lock(lock_);
  spareCopies_.reserve((blocks_.size() + 1) * copiesInBlock);
  lock.unlock();
  constexpr std::size_t bytes = copiesInBlock * sizeof(Record);
  void *memory = nullptr;
  if (!device.info.has(Capability::PinnedAllocation))
    memory = ::operator new(bytes);
  else if (Error error = device.call(watching, device.api.memory.allocatePinned, bytes, &memory))
    return error;
  Record *const block = blocks_.emplace_back(static_cast<Record *>(memory));
  std::uninitialized_value_construct_n(block, copiesInBlock);
  zero_ = block;
  lock.lock();
  for (std::size_t i = 1; i < copiesInBlock; ++i)
    spareCopies_.push_back(block + i);
  return Error::success();
}

/// Bounds the reports of a caller that never waits for the stream.
Error FailureWatch::dropPassedReports() {
  if (blocks_.empty())
    return Error::success();
  if (checkpoint_) {
    const Expected<bool> hasPassed = checkpoint_.query();
    if (!hasPassed || !*hasPassed)
      return hasPassed.takeError();
    const Lock lock(lock_);
    if (!findFailure(checkpointTicket_))
      dropUpTo(checkpointTicket_);
  }
  Expected<PooledEvent> event = stream_.device.events.record(stream_.getHandle(), /*timed=*/false);
  if (event) {
    checkpoint_ = std::move(*event);
    checkpointTicket_ = stream_.getIssued();
  }
  return event.takeError();
}

FailureWatch::Record *FailureWatch::addReport(std::shared_ptr<const HiddenArguments> kernel) {
  const Lock lock(lock_);
  Record *const copy = spareCopies_.back();
  reports_.add({stream_.getIssued() + 1, std::move(kernel), copy});
  spareCopies_.pop_back();
  *copy = {};
  return copy;
}

Error FailureWatch::queueCopy(Record *copy) noexcept {
  const MemoryDevice &device = stream_.device;
  return device.call(watching, device.api.device.copyD2H, stream_.getHandle(), record_, 0U, copy,
                     sizeof(Record));
}

Error FailureWatch::fetchReport(std::shared_ptr<const HiddenArguments> kernel) {
  return queueCopy(addReport(std::move(kernel)));
}

Error FailureWatch::watchIndices() noexcept {
  if (owedCopy_)
    return Error::success();
  return guard([&] {
    if (Error error = prepare())
      return error;
    owedCopy_ = addReport(nullptr);
    owedFrom_.store(stream_.getIssued() + 1, std::memory_order_release);
    return Error::success();
  });
}

void FailureWatch::queueOwedCopy() noexcept {
  if (!owedCopy_)
    return;
  stream_.failAfter(queueCopy(std::exchange(owedCopy_, nullptr)), owedFrom_ - 1);
  owedFrom_.store(never, std::memory_order_release);
}

const FailureWatch::Report *FailureWatch::findFailure(Ticket ticket) const noexcept {
  for (const Report &report : reports_.get()) {
    if (report.ticket > ticket)
      break;
    if (report.copy->failure != 0)
      return &report;
  }
  return nullptr;
}

void FailureWatch::dropUpTo(Ticket ticket) noexcept {
  for (const Report &report : reports_.get()) {
    if (report.ticket > ticket)
      break;
    spareCopies_.push_back(report.copy);
  }
  reports_.removeUpTo(ticket);
}

Error FailureWatch::describe(const Report &report) const {
  const Record &record = *report.copy;
  if (!report.kernel)
    return describeBadIndex(record, stream_.device);
  const std::vector<FailureSite> &sites = *report.kernel->failures;
  // A kernel with a wild pointer may have written the record.
  const FailureSite site = record.failure <= sites.size() ? sites[record.failure - 1]
                                                          : FailureSite{"?", "an unknown failure"};
  return fail(
      ErrorCode::DeviceFault,
      "queued work on {}: kernel '{}': {}: block ({}, {}, {}), thread ({}, {}, {}): {}",
      stream_.device.id(), report.kernel->kernelName, site.place, record.block[0], record.block[1],
      record.block[2], record.thread[0], record.thread[1], record.thread[2],
      site.what.empty() ? describeOverrun(record.byte, record.sharedBytes).data() : site.what);
}

void FailureWatch::checkReports(Ticket ticket) noexcept {
  Lock lock(lock_);
  if (const Report *found = findFailure(ticket)) {
    // The report stays until the stream has failed, so that hasUnread leaves no gap. Later reports
    // repeat it, and the stream keeps the error that is first in its order.
    const Ticket lastGood = found->ticket - 1;
    const Error error = guard([&] { return describe(*found); });
    lock.unlock();
    stream_.failAfter(error, lastGood);
    noteFault(stream_, lastGood);
    lock.lock();
  }
  dropUpTo(ticket);
}

bool FailureWatch::hasUnread(Ticket ticket) const noexcept {
  if (!isUsed_.load(std::memory_order_acquire))
    return false;
  const Lock lock(lock_);
  return !reports_.empty() && reports_.get().front().ticket <= ticket;
}

void FailureWatch::clear() noexcept {
  isZeroed_ = false;
  checkpoint_ = {};
  owedCopy_ = nullptr;
  owedFrom_.store(never, std::memory_order_release);
  isUsed_.store(false, std::memory_order_release);
}

} // namespace streamexecutor::detail
