#include "code/KernelFactory.h"
#include "code/SourceData.h"

#include <cstring>

namespace streamexecutor {
namespace {

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t headerBytes;
  std::uint64_t payloadBytes;
};

Expected<std::string_view> viewFatbin(const void *fatbin) {
  constexpr std::uint32_t magic = 0xba55ed50;
  constexpr std::uint64_t maxPayloadBytes = std::uint64_t{4} << 30;
  if (!fatbin)
    return detail::invalid("the fat binary is a null pointer");
  // Byte by byte, so that shorter text is not read past its end.
  const auto *bytes = static_cast<const unsigned char *>(fatbin);
  for (unsigned i = 0; i < sizeof magic; ++i) {
    if (bytes[i] != (magic >> 8 * i & 0xff))
      return detail::invalid("the data does not start with a fat binary's header");
  }
  FatbinHeader header;
  std::memcpy(&header, fatbin, sizeof header);
  if (header.headerBytes < sizeof header || header.payloadBytes > maxPayloadBytes)
    return detail::invalid("the fat binary's header is damaged: it claims {} + {} bytes",
                           header.headerBytes, header.payloadBytes);
  return std::string_view(static_cast<const char *>(fatbin),
                          header.headerBytes + header.payloadBytes);
}

MultiKernelLoaderSpec &appendImage(MultiKernelLoaderSpec &spec, detail::KernelImage image) {
  detail::Access::impl(spec).push_back(
      std::make_shared<const detail::KernelImage>(std::move(image)));
  return spec;
}

} // namespace

MultiKernelLoaderSpec &
MultiKernelLoaderSpec::addCUDAPTXInMemory(detail::Text name, std::span<const PTXSpec> versions) {
  for (const PTXSpec &version : versions)
    addBytes(name, "ptx", version.PTXCode, version.TheComputeCapability);
  return *this;
}

MultiKernelLoaderSpec &MultiKernelLoaderSpec::addCUDAFatbinInMemory(detail::Text name,
                                                                    const void *fatbin) {
  const Expected<std::string_view> bytes = viewFatbin(fatbin);
  if (!bytes)
    return appendImage(*this, {std::string(name), "fatbin", {}, bytes.takeError()});
  return addBytes(name, "fatbin", *bytes);
}

MultiKernelLoaderSpec &MultiKernelLoaderSpec::addSource(detail::Text name, Source source) {
  const detail::SourceData *const data = detail::Access::impl(source).get();
  if (!data || !data->text)
    return appendImage(*this,
                       {std::string(name), "", {}, detail::emptyHandle("addSource", "Source")});
  if (name.find('<') != name.npos)
    source.exportKernel(name);
  return appendImage(*this, {std::string(name), data->language, {}, std::move(source)});
}

MultiKernelLoaderSpec &MultiKernelLoaderSpec::addBytes(std::string_view name,
                                                       std::string_view format,
                                                       std::string_view bytes,
                                                       ComputeCapability architecture) {
  detail::KernelImage image{std::string(name), std::string(format), architecture, {}};
  if (bytes.empty())
    image.code = detail::invalid("its {} code is empty", format);
  else if (format == "host-function")
    image.code = detail::invalid("host code is added with addHostKernel or addHostFunction");
  else if (format == detail::cudaLanguage)
    return addSource(name, Source::cuda(bytes));
  else if (format == detail::openCLLanguage)
    return addSource(name, Source::openCL(bytes));
  else
    image.code = std::string(bytes);
  return appendImage(*this, std::move(image));
}

MultiKernelLoaderSpec &MultiKernelLoaderSpec::addHostCode(std::string_view name,
                                                          detail::HostCode code) {
  return appendImage(*this, {std::string(name), "host-function", {}, std::move(code)});
}

} // namespace streamexecutor
