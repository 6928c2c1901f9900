/// \file
/// The launch path. It neither allocates nor locks, slices of buffers aside.
#include "Device.h"
#include "Kernel.h"
#include "Stream.h"

#include <fmt/core.h>

#include <algorithm>

namespace streamexecutor::opencl {
namespace {

[[gnu::cold]] Error makeArgumentError(cl_int status, cl_uint index) {
  return makeError(status, fmt::format("setting argument {}", index + 1));
}

[[gnu::cold]] Error makeBlockError(const std::array<std::size_t, 3> &given,
                                   const std::array<std::size_t, 3> &required) {
  return make_error(ErrorCode::InvalidArgument,
                    fmt::format("the block is {}x{}x{}; this kernel's reqd_work_group_size is "
                                "{}x{}x{}",
                                given[0], given[1], given[2], required[0], required[1],
                                required[2]));
}

/// OpenCL refuses a local argument of no size.
cl_int setShared(cl_kernel kernel, cl_uint index, std::size_t bytes) {
  return clSetKernelArg(kernel, index, std::max<std::size_t>(bytes, 1), nullptr);
}

cl_int setBuffer(cl_kernel kernel, cl_uint index, cl_mem buffer) {
  return clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer);
}

/// An empty slice may start at the end of its memory, where OpenCL can name nothing.
std::size_t getOffset(const Memory &memory, std::size_t offset) {
  return offset < memory.getByteCount() ? offset : 0;
}

Error setArguments(const Context &context, const Kernel &kernel, KernelInstance &instance,
                   const SeLaunch &launch) {
  cl_kernel handle = instance.handle.get();
  cl_uint index = 0;
  for (std::uint32_t i = 0; i < launch.argumentCount; ++i) {
    cl_int status = CL_SUCCESS;
    if (launch.kinds[i] == SE_ARGUMENT_VALUE) {
      status = clSetKernelArg(handle, index, launch.sizes[i], launch.addresses[i]);
    } else if (launch.kinds[i] == SE_ARGUMENT_SHARED) {
      if (kernel.info.flags & SE_KERNEL_IMPLICIT_SHARED)
        continue;
      status = setShared(handle, index, launch.sizes[i]);
    } else if (Memory *const memory = *static_cast<Memory *const *>(launch.addresses[i]); !memory) {
      // NVIDIA does not count a null buffer as set where SVM has been.
      status = context.svm ? context.svm->setArgument(handle, index, nullptr)
                           : setBuffer(handle, index, nullptr);
    } else if (const std::size_t offset = getOffset(*memory, launch.offsets[i]);
               memory->getPointer()) {
      status = context.svm->setArgument(handle, index, memory->getPointer() + offset);
    } else if (offset == 0) {
      status = setBuffer(handle, index, memory->getPlainBuffer());
    } else {
      auto view = memory->getView(offset);
      if (!view)
        return view.takeError();
      status = setBuffer(handle, index, view->get());
      instance.views.push_back(std::move(*view));
    }
    if (status != CL_SUCCESS) [[unlikely]]
      return makeArgumentError(status, i);
    ++index;
  }
  if (kernel.takesDynamicShared)
    return check(setShared(handle, index, launch.sharedBytes), "sizing shared memory");
  return Error::success();
}

} // namespace

Error Device::launch(PlatformStream &stream, const SeLaunch &launch) {
  auto &kernel = plugin::getLaunchedKernel<Kernel>(launch);
  const std::array<std::size_t, 3> local{launch.block[0], launch.block[1], launch.block[2]};
  const std::array<std::size_t, 3> global{local[0] * launch.grid[0], local[1] * launch.grid[1],
                                          local[2] * launch.grid[2]};
  if (kernel.requiredBlock[0] != 0 && kernel.requiredBlock != local) [[unlikely]]
    return makeBlockError(local, kernel.requiredBlock);
  const cl_uint dimensions = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;

  const auto turn = context_->takeTurn();
  const auto lease = kernel.acquire();
  if (!lease) [[unlikely]]
    return lease.takeError();
  KernelInstance &instance = **lease;
  if (Error error = setArguments(*context_, kernel, instance, launch)) [[unlikely]]
    return error;
  if (Error error = reachable_.declareTo(instance.handle.get(), instance.reachableVersion))
    return error;
  return Stream::from(stream).enqueue("clEnqueueNDRangeKernel", clEnqueueNDRangeKernel,
                                      instance.handle.get(), dimensions, nullptr, global.data(),
                                      local.data());
}

} // namespace streamexecutor::opencl
