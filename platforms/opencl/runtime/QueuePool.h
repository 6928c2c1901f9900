/// \file
/// Reuses command queues on a driver that leaks memory for each new one.
#pragma once

#include "opencl/runtime/Context.h"

#include <vector>

namespace streamexecutor::opencl {

/// Shared, so that a stream's queue can be named for as long as the stream has it.
using SharedQueue = std::shared_ptr<std::remove_pointer_t<cl_command_queue>>;

/// Queues with one set of properties. Thread-safe, and never destroyed, like its device.
class QueuePool {
public:
  QueuePool(const Context &context, cl_command_queue_properties properties)
      : context_(context), properties_(properties) {}

  /// Drop the result once its work is complete.
  Expected<SharedQueue> take();

private:
  void giveBack(Owned<cl_command_queue> queue) noexcept;

  const Context &context_;
  const cl_command_queue_properties properties_;
  std::mutex mutex_;
  std::vector<Owned<cl_command_queue>> spares_;
};

} // namespace streamexecutor::opencl
