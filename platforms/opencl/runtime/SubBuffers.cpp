#include "opencl/runtime/SubBuffers.h"

#include "opencl/runtime/Event.h"

#include <algorithm>

namespace streamexecutor::opencl {
namespace {

/// On NVIDIA, each call on a buffer takes longer for every sub-buffer that it has.
constexpr std::size_t maxIdleSubBuffers = 32;
/// Past this many, it is better to wait until they can be released.
constexpr std::size_t maxBusySubBuffers = 256;

struct SubBufferRegistry {
  std::mutex mutex;
  std::map<cl_mem, SubBuffers> byBuffer;
};

SubBufferRegistry &getSubBufferRegistry() {
  static SubBufferRegistry &registry = *new SubBufferRegistry; // Memory may be dropped at exit.
  return registry;
}

Owned<cl_mem> createSubBuffer(cl_mem buffer, std::size_t offset, std::size_t bytes,
                              cl_int &status) {
  // A sub-buffer cannot be a parent, and a wrapped buffer may be one.
  cl_mem parent = query<cl_mem>(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  const auto origin = query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_OFFSET);
  const cl_buffer_region region{origin + offset, bytes};
  return Owned<cl_mem>(clCreateSubBuffer(parent ? parent : buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                         &region, &status));
}

} // namespace

SubBuffers::Share SubBuffers::of(const Context &context, cl_mem buffer) {
  SubBufferRegistry &registry = getSubBufferRegistry();
  const std::lock_guard lock(registry.mutex);
  SubBuffers &subBuffers = registry.byBuffer.try_emplace(buffer, context, buffer).first->second;
  ++subBuffers.shares_;
  return Share(&subBuffers);
}

// The release is under the lock, so that no other sub-buffer is made meanwhile.
void SubBuffers::Leave::operator()(SubBuffers *subBuffers) const {
  SubBufferRegistry &registry = getSubBufferRegistry();
  const std::lock_guard lock(registry.mutex);
  if (--subBuffers->shares_ == 0)
    registry.byBuffer.erase(registry.byBuffer.find(subBuffers->buffer_));
}

void SubBuffers::Loan::End::operator()(SubBuffers *lender) const {
  const std::lock_guard lock(lender->mutex_);
  if (--lender->loans_ == 0)
    lender->loansEnded_.notify_all();
}

SubBuffers::SubBuffers(const Context &context, cl_mem buffer)
    : context_(context), buffer_(buffer),
      bytes_(query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE)) {}

SubBuffers::~SubBuffers() { releaseAll(); }

bool SubBuffers::areUsesComplete() const {
  return std::ranges::all_of(lastUses_, [](const auto &use) {
    const Expected<bool> complete = isComplete(use.second.get());
    return !complete || *complete;
  });
}

void SubBuffers::releaseAll() {
  for (const auto &use : lastUses_) {
    cl_event marker = use.second.get();
    clWaitForEvents(1, &marker);
  }
  lastUses_.clear();
  while (!byRegion_.empty())
    byRegion_.erase(std::prev(byRegion_.end()));
}

void SubBuffers::makeRoom() {
  if (!isOrdered())
    return;
  std::unique_lock lock(mutex_);
  // The caller may be the one who is to release a hold that the work depends on.
  const auto mustWait = [&] {
    return byRegion_.size() >= maxBusySubBuffers && !context_.isAnyHeld;
  };
  loansEnded_.wait(lock, [&] { return loans_ == 0 || !mustWait(); });
  if (byRegion_.size() > maxIdleSubBuffers && loans_ == 0 && (mustWait() || areUsesComplete()))
    releaseAll();
}

SubBuffers::Loan SubBuffers::borrow(std::size_t offset, std::size_t bytes, cl_int &status) {
  Loan loan;
  if (isOrdered() && offset == 0) {
    loan.buffer_ = SharedBuffer(SharedBuffer(), buffer_);
    return loan;
  }
  if (isOrdered())
    bytes = bytes_ - offset;
  const std::lock_guard lock(mutex_);
  auto found = byRegion_.find({offset, bytes});
  if (found == byRegion_.end()) {
    Owned<cl_mem> made = createSubBuffer(buffer_, offset, bytes, status);
    if (!made)
      return loan;
    if (!isOrdered() && byRegion_.size() >= maxIdleSubBuffers)
      releaseAll();
    found = byRegion_.emplace(std::pair(offset, bytes), std::move(made)).first;
  }
  loan.buffer_ = found->second;
  if (isOrdered()) {
    ++loans_;
    loan.lender_.reset(this);
  }
  return loan;
}

void SubBuffers::noteUse(std::span<const Loan> loans, cl_command_queue queue) {
  if (std::ranges::none_of(loans, [](const Loan &loan) { return loan.lender_ != nullptr; }))
    return;
  cl_event marker = nullptr;
  if (clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker) != CL_SUCCESS) {
    clFinish(queue);
    return;
  }
  const Owned<cl_event> owner(marker);
  for (const Loan &loan : loans) {
    if (!loan.lender_)
      continue;
    const std::lock_guard lock(loan.lender_->mutex_);
    Owned<cl_event> &lastUse = loan.lender_->lastUses_[queue];
    clRetainEvent(marker);
    lastUse.reset(marker);
  }
}

} // namespace streamexecutor::opencl
