#include "cuda/batching/WordKernels.h"

#include "Words.h"

#include <cstring>

namespace streamexecutor::cuda {

WordLaunch::WordLaunch(Kernel &kernel, CUdeviceptr destination, const void *source,
                       std::size_t sourceBytes, std::uint64_t bytes)
    : destination_(destination),
      wordCount_(static_cast<std::uint32_t>(bytes / sizeof(std::uint32_t))),
      sizes_{sizeof destination_, sourceBytes, sizeof wordCount_}, kinds_{SE_ARGUMENT_MEMORY,
                                                                          SE_ARGUMENT_VALUE,
                                                                          SE_ARGUMENT_VALUE} {
  constexpr std::uint32_t threads = 256;
  std::memcpy(&source_, source, sourceBytes);
  if (sourceBytes == sizeof(CUdeviceptr))
    kinds_[1] = SE_ARGUMENT_MEMORY;
  launch_.size = SE_LAUNCH_SIZE;
  launch_.kernel = reinterpret_cast<SeKernel *>(static_cast<plugin::PlatformKernel *>(&kernel));
  launch_.block[0] = threads;
  launch_.grid[0] = (wordCount_ + threads - 1) / threads;
  launch_.block[1] = launch_.block[2] = launch_.grid[1] = launch_.grid[2] = 1;
  launch_.argumentCount = static_cast<std::uint32_t>(addresses_.size());
  launch_.addresses = addresses_.data();
  launch_.sizes = sizes_.data();
  launch_.kinds = kinds_.data();
  launch_.offsets = offsets_.data();
}

std::unique_ptr<WordKernels> WordKernels::load(CUcontext context) {
  auto loaded = std::make_unique<WordKernels>();
  CUmodule module = nullptr;
  if (cu.ModuleLoadDataEx.raw(&module, kernels::Words.data(), 0, nullptr, nullptr) != CUDA_SUCCESS)
    return nullptr;
  loaded->module_ = {module, {context}};
  for (const auto &[kernel, name] :
       {std::pair{&loaded->copy_, "seCopyWords"}, {&loaded->fill_, "seFillWords"}}) {
    kernel->name = name;
    kernel->fitsChains = true;
    if (cu.ModuleGetFunction.raw(&kernel->handle, module, name) != CUDA_SUCCESS ||
        (cu.FuncLoad && cu.FuncLoad.raw(kernel->handle) != CUDA_SUCCESS))
      return nullptr;
  }
  return loaded;
}

void WordKernels::noteVariable(const SeMemory *memory) {
  const std::lock_guard lock(mutex_);
  variables_.insert(memory);
  hasVariables_ = true;
}

bool WordKernels::mayWrite(const SeMemory *memory) const {
  if (hasWrappedMemory_ || !hasVariables_)
    return !hasWrappedMemory_;
  const std::lock_guard lock(mutex_);
  return !variables_.contains(memory);
}

} // namespace streamexecutor::cuda
