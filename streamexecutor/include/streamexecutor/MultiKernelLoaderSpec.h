/// \file
/// One kernel's code for several platforms. Device::createKernel takes the best that its device
/// can run:
///
///     se::MultiKernelLoaderSpec spec;
///     spec.addCUDAPTXInMemory("saxpy", {{{7, 0}, ptx}})
///         .addOpenCLTextInMemory("saxpy", text)
///         .addHostKernel("saxpy", [](const se::HostThread &thread, float a, ...) { ... });
///
/// A spec owns copies of all that it is given. An adder reports nothing: createKernel
/// reports bad code. Each `name` is that of the kernel in the code.
#pragma once

#include <streamexecutor/Source.h>
#include <streamexecutor/detail/HostInvoke.h>
#include <streamexecutor/detail/Text.h>

#include <compare>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <vector>

namespace streamexecutor {

/// A GPU's architecture, such as `{9, 0}`.
struct ComputeCapability {
  int Major = 0;
  int Minor = 0;
  auto operator<=>(const ComputeCapability &) const = default; // NOLINT(modernize-use-nullptr)
};

namespace detail {
template <typename Range>
concept ByteRange = std::ranges::contiguous_range<Range> && std::ranges::sized_range<Range> &&
    std::is_trivially_copyable_v<std::ranges::range_value_t<Range>>;

template <ByteRange Range> std::string_view viewBytes(const Range &range) noexcept {
  return {reinterpret_cast<const char *>(std::ranges::data(range)),
          std::ranges::size(range) * sizeof(std::ranges::range_value_t<Range>)};
}

struct KernelImage;
} // namespace detail

/// A plain value that holds a kernel's code, and belongs to no device.
///
/// A device tries formats in the order of its DeviceInfo::formats. Within one format it tries the
/// highest architecture that is not above its own, and among equals the code that was added last.
class SE_API MultiKernelLoaderSpec {
public:
  /// PTX text, with the least architecture that runs it.
  struct PTXSpec {
    ComputeCapability TheComputeCapability;
    detail::Text PTXCode;
  };

  /// PTX for one or more architectures.
  MultiKernelLoaderSpec &addCUDAPTXInMemory(detail::Text name, std::span<const PTXSpec> versions);
  /// The same for a braced list.
  MultiKernelLoaderSpec &addCUDAPTXInMemory(detail::Text name,
                                            std::initializer_list<PTXSpec> versions) {
    return addCUDAPTXInMemory(name, std::span(versions.begin(), versions.size()));
  }

  /// A fat binary, as any contiguous range.
  template <detail::ByteRange Range>
  MultiKernelLoaderSpec &addCUDAFatbinInMemory(detail::Text name, const Range &bytes) {
    return addImage(name, "fatbin", bytes);
  }
  /// Takes the size from the fat binary's header.
  MultiKernelLoaderSpec &addCUDAFatbinInMemory(detail::Text name, const void *fatbin);

  /// A cubin for another architecture is passed over.
  template <detail::ByteRange Range>
  MultiKernelLoaderSpec &addCUDACubinInMemory(detail::Text name, const Range &bytes) {
    return addImage(name, "cubin", bytes);
  }

  /// OpenCL C, which createKernel compiles.
  MultiKernelLoaderSpec &addOpenCLTextInMemory(detail::Text name, detail::Text text) {
    return addSource(name, Source::openCL(text));
  }
  /// Compiled by createKernel, through the cache. `name` may be a template instance.
  MultiKernelLoaderSpec &addSource(detail::Text name, Source source);

  /// `function(const void *const *argumentAddresses)` is called once, for a launch of one block of
  /// one thread.
  template <typename Function>
  MultiKernelLoaderSpec &addHostFunction(detail::Text name, Function &&function) {
    return addHostCode(name, detail::makeHostFunction(std::forward<Function>(function)));
  }
  /// `kernel(const HostThread &, arguments...)` is called for each thread of the grid, from several
  /// CPU threads at once, with memory as pointers.
  template <typename Function>
  MultiKernelLoaderSpec &addHostKernel(detail::Text name, Function &&kernel) {
    return addHostCode(name, detail::makeHostKernel(std::forward<Function>(kernel)));
  }

  /// Code in any format that a plugin lists.
  template <detail::ByteRange Range>
  MultiKernelLoaderSpec &addImage(detail::Text name, detail::Text format, const Range &bytes) {
    return addBytes(name, format, detail::viewBytes(bytes));
  }
  /// The same for terminated text.
  MultiKernelLoaderSpec &addImage(detail::Text name, detail::Text format, const char *text) {
    return addBytes(name, format, detail::Text(text));
  }

private:
  friend struct detail::Access;
  MultiKernelLoaderSpec &addBytes(std::string_view name, std::string_view format,
                                  std::string_view bytes, ComputeCapability architecture = {});
  MultiKernelLoaderSpec &addHostCode(std::string_view name, detail::HostCode code);

  std::vector<std::shared_ptr<const detail::KernelImage>> impl_;
};

} // namespace streamexecutor
