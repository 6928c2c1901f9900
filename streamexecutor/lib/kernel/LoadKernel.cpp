// Picks a spec's best image for a device.
#include "compile/Compiler.h"
#include "kernel/KernelFactory.h"
#include "kernel/KernelImage.h"
#include "support/Text.h"

#include <algorithm>

namespace streamexecutor {
namespace {

using namespace detail;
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
  std::string has;
  bool tooNew = false;
  for (const auto &image : images) {
    has += (has.empty() ? "" : ", ") + image->format;
    if (image->architecture != ComputeCapability{})
      has += fmt::format(" for {}.{}", image->architecture.Major, image->architecture.Minor);
    tooNew |= std::ranges::count(device.formats, image->format) != 0;
  }
  std::string takes = joinWithCommas(device.formats);
  if (tooNew)
    takes += fmt::format(", for architectures up to {}.{}", device.architectureMajor,
                         device.architectureMinor);
  return fail(ErrorCode::NotFound,
              "kernel '{}' on {}: the spec has no code for this device; it has {}, and the device "
              "takes {}",
              images.front()->name, device.id, has, takes);
}

LoadedModule::Result loadImage(DeviceImpl &device, const KernelImage &image) {
  if (const auto *bytes = std::get_if<std::string>(&image.code))
    return LoadedModule::load(device, image.format, *bytes, {});
  if (const auto *source = std::get_if<Source>(&image.code))
    return loadSource(device, *Access::impl(*source));
  if (const auto *code = std::get_if<HostCode>(&image.code))
    return LoadedModule::load(device, *code);
  return std::get<Error>(image.code);
}

} // namespace

Expected<std::shared_ptr<const KernelImpl>>
Device::loadKernel(const MultiKernelLoaderSpec &spec,
                   std::span<const ParameterInfo> parameters) const noexcept {
  return guard([&]() -> Expected<std::shared_ptr<const KernelImpl>> {
    const Expected<DeviceImpl *> opened = DeviceImpl::get(*this, "createKernel");
    if (!opened)
      return opened.takeError();
    DeviceImpl &device = **opened;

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
  });
}

} // namespace streamexecutor
