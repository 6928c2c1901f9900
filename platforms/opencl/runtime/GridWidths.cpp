#include "opencl/runtime/GridWidths.h"

#include <algorithm>

namespace streamexecutor::opencl {
namespace {

/// PoCL never runs a command behind an event that has already failed.
cl_int followIfRunning(cl_command_queue queue, cl_event event) {
  if (query<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE)
    return CL_SUCCESS;
  const cl_int status = clEnqueueBarrierWithWaitList(queue, 1, &event, nullptr);
  return status == CL_INVALID_CONTEXT ? CL_SUCCESS : status; // It is another device's.
}

} // namespace

std::shared_ptr<GridWidths> GridWidths::of(const std::string &name) {
  struct Registry {
    std::recursive_mutex mutex;
    std::map<std::string, std::weak_ptr<GridWidths>> byName;
  };
  static Registry &registry = *new Registry; // Kernels may be dropped at exit.
  const std::lock_guard lock(registry.mutex);
  const auto entry = registry.byName.try_emplace(name).first;
  std::shared_ptr<GridWidths> widths = entry->second.lock();
  if (widths)
    return widths;
  widths.reset(new GridWidths, [name](const GridWidths *dropped) {
    delete dropped;
    const std::lock_guard again(registry.mutex);
    if (const auto own = registry.byName.find(name);
        own != registry.byName.end() && own->second.expired())
      registry.byName.erase(own);
  });
  entry->second = widths;
  return widths;
}

GridWidths::User &GridWidths::findUser(const SharedQueue &queue) {
  for (User &user : users_)
    if (!user.queue.owner_before(queue) && !queue.owner_before(user.queue))
      return user;
  std::erase_if(users_, [](const User &user) { return user.queue.expired(); });
  return users_.emplace_back(User{queue});
}

cl_int GridWidths::followOthers(const SharedQueue &queue) {
  for (const User &user : users_) {
    const SharedQueue other = user.queue.lock();
    if (!other || other == queue)
      continue;
    cl_event marker = nullptr;
    if (const cl_int status = clEnqueueMarkerWithWaitList(other.get(), 0, nullptr, &marker))
      return status;
    if (const cl_int status = followIfRunning(queue.get(), Owned<cl_event>(marker).get()))
      return status;
  }
  return CL_SUCCESS;
}

cl_int GridWidths::enqueue(const SharedQueue &queue, bool mayWait, cl_kernel kernel,
                           Widest &byBlock, cl_uint dimensions, const Sizes &global,
                           const Sizes &local) {
  const std::lock_guard lock(mutex_);
  User &user = findUser(queue);
  std::size_t &widest = byBlock[local];
  const std::size_t width = std::ranges::max(global);
  const bool isWider = width > widest;
  cl_int status = CL_SUCCESS;
  if (mayWait && isWider)
    status = followOthers(queue);
  if (mayWait && status == CL_SUCCESS && user.followed != widerLaunches_)
    status = followIfRunning(queue.get(), lastWider_.get());
  cl_event launched = nullptr;
  if (status == CL_SUCCESS)
    status = clEnqueueNDRangeKernel(queue.get(), kernel, dimensions, nullptr, global.data(),
                                    local.data(), 0, nullptr, isWider ? &launched : nullptr);
  if (launched) {
    widest = width;
    lastWider_.reset(launched);
    ++widerLaunches_;
  }
  user.followed = widerLaunches_;
  return status;
}

} // namespace streamexecutor::opencl
