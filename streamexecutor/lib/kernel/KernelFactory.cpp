#include "kernel/KernelFactory.h"

#include "compile/LayoutCheck.h"

#include <algorithm>

namespace streamexecutor::detail {
namespace {

std::array<std::uint32_t, 3> narrow(const Dimensions &limit, std::uint64_t most) {
  const auto clamp = [&](std::uint64_t value) {
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(value, 1, most));
  };
  return {clamp(limit.X), clamp(limit.Y), clamp(limit.Z)};
}

void setLimits(KernelImpl &kernel, const SeKernelInfo &reported, bool singleThread) {
  constexpr std::uint32_t usualBlock = 256;
  const DeviceInfo &device = kernel.device->info;
  std::size_t threads = std::max<std::size_t>(singleThread ? 1 : device.maxThreadsPerBlock, 1);
  if (reported.maxThreadsPerBlock != 0)
    threads = std::min<std::size_t>(threads, reported.maxThreadsPerBlock);

  // The block's total is checked by itself, with a better message than a narrowed axis would give.
  kernel.maxBlock = narrow(device.maxBlock, singleThread ? 1 : UINT32_MAX);
  kernel.maxGrid = narrow(device.maxGrid, singleThread ? 1 : UINT32_MAX);
  kernel.attributes = {threads, reported.registersPerThread, reported.localBytesPerThread,
                       reported.staticSharedBytes,
                       device.maxSharedBytes -
                           std::min(device.maxSharedBytes, reported.staticSharedBytes)};
  const std::uint32_t preferred = reported.preferredThreadsPerBlock;
  kernel.preferredThreadsPerBlock =
      std::min({preferred ? preferred : usualBlock, static_cast<std::uint32_t>(threads),
                kernel.maxBlock[0]});
}

Error checkSharedMemory(const DeviceImpl &device, const SeKernelInfo &reported,
                        std::span<const ParameterInfo> parameters) {
  const auto count = std::ranges::count(parameters, KernelArgumentType::SHARED_DEVICE_MEMORY,
                                        &ParameterInfo::kind);
  if ((reported.flags & SE_KERNEL_IMPLICIT_SHARED) && count > 1)
    return fail(ErrorCode::SignatureMismatch,
                "the host passes {} shared memory parameters; CUDA code has one "
                "`extern __shared__` array, so it takes at most 1",
                count);
  if (reported.staticSharedBytes > device.info.maxSharedBytes)
    return invalid("it declares {} bytes of shared memory; the device allows {}",
                   reported.staticSharedBytes, device.info.maxSharedBytes);
  return Error::success();
}

} // namespace

Error checkName(std::string_view name) {
  if (name.empty())
    return invalid("the name is empty");
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
    return invalid("the name has a control character");
  return Error::success();
}

Error checkParameterBytes(const DeviceImpl &device, std::span<const ParameterInfo> parameters,
                          bool sharedIsPassed) {
  constexpr std::size_t maxAlignment = 64;
  std::size_t bytes = 0;
  for (const ParameterInfo &parameter : parameters) {
    if (parameter.kind == KernelArgumentType::SHARED_DEVICE_MEMORY && !sharedIsPassed)
      continue;
    const TypeInfo &type =
        parameter.kind == KernelArgumentType::VALUE ? *parameter.type : typeInfo<void *>;
    if (type.alignment > maxAlignment)
      return invalid("{} is aligned to {} bytes; a value parameter may need at most {}", type.name,
                     type.alignment, maxAlignment);
    bytes = (bytes + type.alignment - 1) / type.alignment * type.alignment + type.bytes;
  }
  if (bytes > device.info.maxParameterBytes)
    return invalid("its parameters take {} bytes; the device allows {}", bytes,
                   device.info.maxParameterBytes);
  return Error::success();
}

Expected<std::shared_ptr<const KernelImpl>> makeKernel(const std::shared_ptr<LoadedModule> &module,
                                                       const std::string &name,
                                                       std::span<const ParameterInfo> parameters) {
  DeviceImpl &device = module->device;
  const std::string context = fmt::format("kernel '{}' on {}", name, device.id());
  if (Error error = checkName(name))
    return addContext(context, error);
  const Expected<const KernelEntry *> found = module->findKernel(name);
  if (!found)
    return addContext(context, found.takeError());
  const KernelEntry &entry = **found;

  const bool implicitShared = (entry.info.flags & SE_KERNEL_IMPLICIT_SHARED) != 0;
  if (Error error = checkSharedMemory(device, entry.info, parameters))
    return addContext(context, error);
  if (Error error = checkParameterBytes(device, parameters, !implicitShared))
    return addContext(context, error);
  if (entry.parameters) {
    const SignatureRules rules{implicitShared, device.info.has(Capability::DevicePointers)};
    const SignatureCheck check = checkKernelSignature(name, parameters, *entry.parameters, rules);
    if (Error error = checkLayouts(*module, name, check))
      return error;
  }

  auto kernel = std::make_shared<KernelImpl>();
  kernel->device = &device;
  kernel->handle = entry.handle;
  kernel->name = name;
  kernel->module = module;
  setLimits(*kernel, entry.info, module->getHostCode() && module->getHostCode()->singleThread);
  for (std::uint32_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index].kind == KernelArgumentType::GLOBAL_DEVICE_MEMORY)
      kernel->memoryParameters.push_back(index);
  }
  return kernel;
}

} // namespace streamexecutor::detail
