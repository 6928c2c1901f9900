/// \file
/// Works around a fault of PoCL before version 6. It loads a kernel again for a grid that is wider
/// than any before, and then counts the launches that are still running against the new copy, which
/// aborts the process. So such a launch is kept apart from the kernel's launches on other streams.
#pragma once

#include "opencl/runtime/QueuePool.h"

#include <array>
#include <map>
#include <vector>

namespace streamexecutor::opencl {

/// Thread-safe.
class GridWidths {
public:
  using Sizes = std::array<std::size_t, 3>;

  /// One kernel's widest grid so far, for each block.
  using Widest = std::map<Sizes, std::size_t>;

  /// PoCL knows a kernel by its code, which any two of one name may share. So they share an object.
  static std::shared_ptr<GridWidths> of(const std::string &name);

  /// Calls clEnqueueNDRangeKernel. Without `mayWait` it adds no wait for another queue.
  cl_int enqueue(const SharedQueue &queue, bool mayWait, cl_kernel kernel, Widest &byBlock,
                 cl_uint dimensions, const Sizes &global, const Sizes &local);

private:
  struct User {
    SharedQueue::weak_type queue;
    std::uint64_t followed = 0; ///< How many wider launches it has waited for.
  };
  User &findUser(const SharedQueue &queue);
  cl_int followOthers(const SharedQueue &queue);

  std::mutex mutex_;
  std::vector<User> users_;
  std::uint64_t widerLaunches_ = 0;
  Owned<cl_event> lastWider_;
};

} // namespace streamexecutor::opencl
