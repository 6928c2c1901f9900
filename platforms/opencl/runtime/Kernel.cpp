#include "opencl/runtime/Kernel.h"

#include <algorithm>

namespace streamexecutor::opencl {
namespace {

constexpr std::uint32_t goodBlockThreads = 256;

} // namespace

void Kernel::adopt(KernelInstance &instance, Owned<cl_kernel> handle) const {
  const std::size_t count =
      query<cl_uint>(clGetKernelInfo, handle.get(), CL_KERNEL_NUM_ARGS) - offsetPointers.size();
  instance.arguments.assign(count, {});
  instance.bindings.assign(count, Binding::None);
  instance.views.clear();
  instance.views.reserve(count);
  instance.reachableVersion = 0;
  instance.handle = std::move(handle);
}

Kernel::Kernel(const Context &context, cl_program program, std::string name,
               Owned<cl_kernel> handle, OffsetPointers withOffsets)
    : offsetPointers(std::move(withOffsets)), program_(program), name_(std::move(name)) {
  const auto get = [&]<typename T>(cl_kernel_work_group_info what, T) {
    return query<T>(clGetKernelWorkGroupInfo, handle.get(), context.device, what);
  };
  info.staticSharedBytes = get(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{});
  info.localBytesPerThread = get(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{});
  const std::uint32_t maxThreads = get(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{});
  info.maxThreadsPerBlock = context.workarounds.understatesBlockLimit ? 0 : maxThreads;
  requiredBlock = get(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, requiredBlock);
  info.preferredThreadsPerBlock =
      requiredBlock[0] != 0 ? requiredBlock[0] : std::min(maxThreads, goodBlockThreads);
  if (context.workarounds.abortsOnWiderGrid)
    widths = GridWidths::of(name_);
  adopt(first_, std::move(handle));
}

Error Kernel::renew(KernelInstance &instance) const {
  auto handle = create("clCreateKernel", clCreateKernel, program_, name_.c_str());
  if (handle)
    adopt(instance, std::move(*handle));
  return handle.takeError();
}

Expected<Kernel::Lease> Kernel::acquireAnother() {
  for (KernelInstance *instance = first_.next; instance; instance = instance->next)
    if (!instance->busy.exchange(true, std::memory_order_acquire))
      return Lease(instance);

  auto added = std::make_unique<KernelInstance>();
  if (Error error = renew(*added))
    return error;
  const std::lock_guard lock(growthMutex_);
  added->busy = true;
  added->next = first_.next.load();
  added->nextOwner = std::move(first_.nextOwner);
  first_.nextOwner = std::move(added);
  first_.next = first_.nextOwner.get();
  return Lease(first_.nextOwner.get());
}

} // namespace streamexecutor::opencl
