#include "code/KernelFactory.h"

#include "code/Compiler.h"
#include "code/PluginModule.h"
#include "code/opencl/HiddenArguments.h"
#include "support/Text.h"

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

Error checkSharedMemory(const TimelineDevice &device, const SeKernelInfo &reported,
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

using Images = std::vector<std::shared_ptr<const KernelImage>>;

ComputeCapability getArchitecture(const DeviceInfo &device) {
  return {static_cast<int>(device.architectureMajor), static_cast<int>(device.architectureMinor)};
}

/// The images that the device may be able to run, best first.
std::vector<const KernelImage *> rankImages(const DeviceInfo &device, const Images &images) {
  std::vector<const KernelImage *> ranked;
  for (const std::string &format : device.formats) {
    const std::size_t first = ranked.size();
    for (const auto &image : images) {
      if (image->format != format || image->architecture > getArchitecture(device))
        continue;
      ranked.insert(
          std::find_if(ranked.begin() + first, ranked.end(),
                       [&](auto *other) { return other->architecture <= image->architecture; }),
          image.get());
    }
  }
  return ranked;
}

Error explainNoCode(const DeviceInfo &device, const Images &images) {
  if (images.empty())
    return fail(ErrorCode::NotFound, "createKernel on {}: the spec has no code", device.id);
  std::vector<std::string> has;
  bool tooNew = false;
  for (const auto &image : images) {
    has.push_back(image->format);
    if (image->architecture != ComputeCapability{})
      has.back() += fmt::format(" for {}.{}", image->architecture.Major, image->architecture.Minor);
    tooNew |= std::ranges::count(device.formats, image->format) != 0;
  }
  std::string takes = joinWithCommas(device.formats);
  if (tooNew)
    takes += fmt::format(", for architectures up to {}.{}", device.architectureMajor,
                         device.architectureMinor);
  return fail(ErrorCode::NotFound,
              "kernel '{}' on {}: the spec has no code for this device; it has {}, and the device "
              "takes {}",
              images.front()->name, device.id, joinWithCommas(has), takes);
}

LoadedModule::Result loadImage(TimelineDevice &device, const KernelImage &image) {
  if (const auto *bytes = std::get_if<std::string>(&image.code))
    return LoadedModule::adopt(device, PluginModule::load(device, image.format.c_str(), *bytes));
  if (const auto *source = std::get_if<Source>(&image.code))
    return loadSource(device, *Access::impl(*source));
  if (const auto *code = std::get_if<HostCode>(&image.code))
    return LoadedModule::load(device, *code);
  return std::get<Error>(image.code);
}

} // namespace

Error checkName(std::string_view name) {
  if (name.empty())
    return invalid("the name is empty");
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
    return invalid("the name has a control character");
  return Error::success();
}

Error checkParameterBytes(const TimelineDevice &device, std::span<const ParameterInfo> parameters,
                          bool sharedIsPassed, std::size_t hiddenPointers) {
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
  if (const std::size_t added = hiddenPointers * sizeof(void *);
      bytes + added > device.info.maxParameterBytes)
    return invalid("its parameters take {} bytes, and pointers to its variables, assertions and "
                   "dynamic shared memory {} more; the device allows {}",
                   bytes, added, device.info.maxParameterBytes);
  return Error::success();
}

Expected<std::shared_ptr<const KernelImpl>> makeKernel(const std::shared_ptr<LoadedModule> &module,
                                                       const std::string &name,
                                                       std::span<const ParameterInfo> parameters) {
  TimelineDevice &device = module->device;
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
  if (Error error = checkParameterBytes(device, parameters, !implicitShared,
                                        entry.hidden ? entry.hidden->getCount() : 0))
    return addContext(context, error);
  const SignatureRules rules{implicitShared, device.info.has(Capability::DevicePointers)};
  std::span<const DeviceParameter> declared;
  if (entry.parameters) {
    declared = *entry.parameters;
    const SignatureCheck check = checkKernelSignature(name, parameters, declared, rules);
    if (Error error = checkLayouts(*module, name, check))
      return error;
  }

  auto kernel = std::make_shared<KernelImpl>();
  kernel->device = &device;
  kernel->handle = entry.handle;
  kernel->name = name;
  kernel->module = module;
  kernel->blockLimitReason = entry.blockLimitReason;
  if (entry.hidden && (entry.hidden->getCount() > 0 ||
                       std::ranges::count(parameters, KernelArgumentType::SHARED_DEVICE_MEMORY,
                                          &ParameterInfo::kind) > 0))
    kernel->hidden = entry.hidden;
  if (entry.hidden && entry.hidden->failures)
    device.hasKernelsThatReportFailures = true;
  setLimits(*kernel, entry.info, module->getHostCode() && module->getHostCode()->singleThread);
  for (std::uint32_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index].kind == KernelArgumentType::GLOBAL_DEVICE_MEMORY)
      kernel->memoryParameters.push_back(index);
  }
  kernel->writtenParameters = findWrittenParameters(parameters, declared, rules);
  std::ranges::set_difference(kernel->memoryParameters, kernel->writtenParameters,
                              std::back_inserter(kernel->readParameters));
  return kernel;
}

Expected<std::shared_ptr<const KernelImpl>>
loadBestKernel(TimelineDevice &device, const MultiKernelLoaderSpec &spec,
               std::span<const ParameterInfo> parameters) {
  for (const auto &image : Access::impl(spec)) {
    if (const Error *error = std::get_if<Error>(&image->code); error && image->format.empty())
      return *error;
  }
  Error firstRefusal;
  for (const KernelImage *image : rankImages(device.info, Access::impl(spec))) {
    const std::string context = fmt::format("kernel '{}' on {}", image->name, device.id());
    // Before the compiler can refuse the same thing in its own words.
    if (Error error = checkParameterBytes(device, parameters, false))
      return addContext(context, error);
    const LoadedModule::Result module = loadImage(device, *image);
    if (module)
      return makeKernel(*module, image->name, parameters);

    Error error = addContext(context, module.takeError());
    // Unavailable is source on a machine without its compiler.
    if (error.getCode() != ErrorCode::Unsupported && error.getCode() != ErrorCode::Unavailable)
      return error;
    if (!firstRefusal)
      firstRefusal = error;
  }
  return firstRefusal ? firstRefusal : explainNoCode(device.info, Access::impl(spec));
}

} // namespace streamexecutor::detail
