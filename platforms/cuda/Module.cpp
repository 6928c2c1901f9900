#include "cuda/Module.h"

#include "cuda/Binary.h"
#include "cuda/Device.h"
#include "cuda/Memory.h"

#include <cstring>

namespace streamexecutor::cuda {
namespace {

/// `image` is checked, and a zero byte follows it. `context` is current.
Expected<ModuleOwner> loadImage(CUcontext context, std::string_view image, unsigned architecture) {
  std::string aligned;
  if (reinterpret_cast<std::uintptr_t>(image.data()) % alignof(std::uint64_t) != 0)
    image = aligned = image;

  std::string log(std::size_t{16} << 10, '\0');
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void *, 2> values{log.data(), reinterpret_cast<void *>(log.size())};
  CUmodule module = nullptr;
  const CUresult result =
      cu.ModuleLoadDataEx.raw(&module, image.data(), options.size(), options.data(), values.data());
  if (result == CUDA_SUCCESS)
    return ModuleOwner(module, {context});
  if (result == CUDA_ERROR_NO_BINARY_FOR_GPU)
    return fail(ErrorCode::Unsupported, "the binary has no code for sm_{}", architecture);
  if (log[0] == '\0')
    return cu.ModuleLoadDataEx.check(result);
  return fail(classify(result), "{}:\n{}", describe(result), log.c_str());
}

/// Makes the kernel ready to launch with any amount of shared memory, and reads its needs.
Error prepare(Kernel &kernel, const plugin::DeviceDescription &device) {
  // A lazy load at the first launch would wait for running work.
  if (cu.FuncLoad)
    if (Error error = cu.FuncLoad(kernel.handle))
      return error;
  int threads = 0, shared = 0, local = 0, registers = 0;
  for (const auto &[value, attribute] :
       {std::pair{&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {&shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES},
        {&local, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES},
        {&registers, CU_FUNC_ATTRIBUTE_NUM_REGS}})
    if (Error error = cu.FuncGetAttribute(value, attribute, kernel.handle))
      return error;
  kernel.info.flags |= SE_KERNEL_IMPLICIT_SHARED;
  kernel.info.maxThreadsPerBlock = threads;
  kernel.info.preferredThreadsPerBlock = std::min(threads, 256);
  kernel.info.staticSharedBytes = shared;
  kernel.info.localBytesPerThread = local;
  kernel.info.registersPerThread = registers;
  // Opting in to the most, once, keeps the launch path free of it and of races between threads.
  return cu.FuncSetAttribute(kernel.handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             static_cast<int>(device.maxSharedBytes) - shared);
}

/// All that the driver knows of a kernel's parameters is their sizes.
Expected<std::vector<plugin::Parameter>> readParameterSizes(CUfunction function) {
  for (std::vector<plugin::Parameter> parameters;;) {
    std::size_t offset = 0, bytes = 0;
    const CUresult result = cu.FuncGetParamInfo.raw(function, parameters.size(), &offset, &bytes);
    if (result == CUDA_ERROR_INVALID_VALUE)
      return parameters;
    if (Error error = cu.FuncGetParamInfo.check(result))
      return error;
    parameters.emplace_back().typeBytes = bytes;
  }
}

} // namespace

Expected<std::unique_ptr<plugin::PlatformModule>>
Device::loadModule(std::string_view format, std::span<const std::byte> code) {
  const std::string_view image(reinterpret_cast<const char *>(code.data()), code.size());
  const unsigned architecture =
      description_.architectureMajor * 10 + description_.architectureMinor;
  auto module = std::make_unique<Module>();
  if (format == "ptx") {
    module->outline = outlinePtx(image);
    if (!module->outline.runsOn(architecture))
      return fail(ErrorCode::Unsupported, "the PTX is for sm_{}, and the device is sm_{}",
                  module->outline.target, architecture);
  } else if (format == "cubin" || format == "fatbin") {
    if (Error error = validateBinary(image))
      return error;
  } else {
    return fail(ErrorCode::Unsupported, "a CUDA device cannot load the format '{}'", format);
  }
  const ContextScope scope(context_);
  auto loaded = loadImage(context_, image, architecture);
  if (!loaded)
    return loaded.takeError();
  module->owner = std::move(*loaded);
  return module;
}

Expected<plugin::PlatformKernel *> Device::getKernel(plugin::PlatformModule &base,
                                                     std::string_view name) {
  auto &module = static_cast<Module &>(base);
  const ContextScope scope(context_);
  auto kernel = std::make_unique<Kernel>();
  const CUresult result =
      cu.ModuleGetFunction.raw(&kernel->handle, module.owner.get(), std::string(name).c_str());
  if (result == CUDA_ERROR_NOT_FOUND)
    return fail(ErrorCode::NotFound, "the code has no kernel named '{}'", name);
  if (Error error = cu.ModuleGetFunction.check(result))
    return error;
  if (Error error = prepare(*kernel, description_))
    return error;
  if (const auto known = module.outline.kernels.find(name); known != module.outline.kernels.end()) {
    kernel->parameters = known->second;
    kernel->info.flags |= SE_KERNEL_HAS_SIGNATURE;
  } else if (cu.FuncGetParamInfo) {
    auto parameters = readParameterSizes(kernel->handle);
    if (!parameters)
      return parameters.takeError();
    kernel->parameters = std::move(*parameters);
    kernel->info.flags |= SE_KERNEL_HAS_SIGNATURE;
  }
  return module.kernels.emplace_back(std::move(kernel)).get();
}

Expected<plugin::Global> Device::getGlobal(plugin::PlatformModule &base, std::string_view name) {
  const ContextScope scope(context_);
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  const CUresult result = cu.ModuleGetGlobal.raw(
      &address, &bytes, static_cast<Module &>(base).owner.get(), std::string(name).c_str());
  if (result == CUDA_ERROR_NOT_FOUND)
    return fail(ErrorCode::NotFound, "the code has no variable named '{}'", name);
  if (Error error = cu.ModuleGetGlobal.check(result))
    return error;
  return plugin::Global{toMemory(address), bytes};
}

} // namespace streamexecutor::cuda
