#include "queue/HiddenLaunch.h"

#include "queue/StreamImpl.h"

#include <memory_resource>

namespace streamexecutor::detail {
namespace {

/// The arrays of an SeLaunch. Unless there are very many arguments, they lie on the stack.
class ArgumentArrays {
public:
  explicit ArgumentArrays(std::size_t capacity) : addresses_(&stack_) {
    addresses_.reserve(capacity);
    for (auto *numbers : {&sizes_, &offsets_, &lengths_})
      numbers->reserve(capacity);
    kinds_.reserve(capacity);
  }

  void add(std::uint8_t kind, const void *address, std::uint64_t size, std::uint64_t offset = 0,
           std::uint64_t length = UINT64_MAX) {
    kinds_.push_back(kind);
    addresses_.push_back(address);
    sizes_.push_back(size);
    offsets_.push_back(offset);
    lengths_.push_back(length);
  }

  void replaceIn(SeLaunch &launch) const noexcept {
    launch.argumentCount = static_cast<std::uint32_t>(kinds_.size());
    launch.kinds = kinds_.data();
    launch.addresses = addresses_.data();
    launch.sizes = sizes_.data();
    launch.offsets = offsets_.data();
    launch.lengths = launch.lengths ? lengths_.data() : nullptr;
  }

private:
  std::array<std::byte, 4096> room_;
  std::pmr::monotonic_buffer_resource stack_{room_.data(), room_.size()};
  std::pmr::vector<const void *> addresses_;
  std::pmr::vector<std::uint64_t> sizes_{&stack_}, offsets_{&stack_}, lengths_{&stack_};
  std::pmr::vector<std::uint8_t> kinds_{&stack_};
};

Error issueHiddenLaunch(StreamImpl &stream, const KernelImpl &kernel, SeLaunch launch) {
  const HiddenArguments &hidden = *kernel.hidden;
  ArgumentArrays arrays(launch.argumentCount + hidden.getCount());
  // As in CUDA, the caller's shared argument may stand anywhere, and only gives a size.
  for (std::uint32_t i = 0; i < launch.argumentCount; ++i) {
    if (i == hidden.badIndexParameter) {
      if (Error error = stream.failureWatch.watchIndices())
        return error;
      arrays.add(SE_ARGUMENT_MEMORY, &stream.failureWatch.getRecord(), sizeof(void *));
    } else if (launch.kinds[i] != SE_ARGUMENT_SHARED) {
      arrays.add(launch.kinds[i], launch.addresses[i], launch.sizes[i], launch.offsets[i],
                 launch.lengths ? launch.lengths[i] : UINT64_MAX);
    }
  }
  for (SeMemory *const &variable : hidden.variables)
    arrays.add(SE_ARGUMENT_MEMORY, &variable, sizeof(void *));
  if (hidden.failures) {
    if (Error error = stream.failureWatch.prepare())
      return error;
    arrays.add(SE_ARGUMENT_MEMORY, &stream.failureWatch.getRecord(), sizeof(void *));
  }
  const auto sharedSize = static_cast<std::uint32_t>(launch.sharedBytes);
  launch.sharedBytes = hidden.hasDynamicShared ? std::max<std::uint64_t>(launch.sharedBytes, 1) : 0;
  if (hidden.hasDynamicShared)
    arrays.add(SE_ARGUMENT_SHARED, nullptr, launch.sharedBytes);
  if (hidden.readsSharedSize)
    arrays.add(SE_ARGUMENT_VALUE, &sharedSize, sizeof sharedSize);
  arrays.replaceIn(launch);

  const MemoryDevice &device = stream.device;
  if (const SeStatus status = device.api.device.launch(device.handle, stream.getHandle(), &launch))
    return launchFailure(kernel, status);
  return hidden.failures ? stream.failureWatch.fetchReport(kernel.hidden) : Error::success();
}

} // namespace

Error launchWithHiddenArguments(StreamImpl &stream, const KernelImpl &kernel,
                                const SeLaunch &launch) noexcept {
  return guard([&] { return issueHiddenLaunch(stream, kernel, launch); });
}

} // namespace streamexecutor::detail
