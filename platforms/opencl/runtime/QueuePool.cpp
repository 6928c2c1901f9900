#include "opencl/runtime/QueuePool.h"

namespace streamexecutor::opencl {

Expected<SharedQueue> QueuePool::take() {
  Owned<cl_command_queue> queue;
  if (const std::lock_guard lock(mutex_); !spares_.empty()) {
    queue = std::move(spares_.back());
    spares_.pop_back();
  }
  if (!queue) {
    auto created = context_.createQueue(properties_);
    if (!created)
      return created.takeError();
    queue = std::move(*created);
  }
  return SharedQueue(queue.release(),
                     [this](cl_command_queue own) { giveBack(Owned<cl_command_queue>(own)); });
}

void QueuePool::giveBack(Owned<cl_command_queue> queue) noexcept {
  if (!context_.workarounds.leaksQueues || clFinish(queue.get()) != CL_SUCCESS)
    return;
  try {
    const std::lock_guard lock(mutex_);
    spares_.push_back(std::move(queue));
  } catch (const std::bad_alloc &) {
    // The queue is released instead.
  }
}

} // namespace streamexecutor::opencl
