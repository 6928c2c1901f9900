/// \file
/// The launch path. It neither allocates nor locks, slices of buffers and old PoCL aside.
#include "opencl/runtime/Device.h"
#include "opencl/runtime/Kernel.h"
#include "opencl/runtime/Stream.h"

#include <fmt/format.h>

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

template <typename T> T load(const void *address) {
  T value;
  std::memcpy(&value, address, sizeof value); // NOLINT(bugprone-sizeof-expression)
  return value;
}

constexpr std::size_t toTheEnd = SIZE_MAX;

bool hasLengths(const SeLaunch &launch) {
  return launch.size >= SE_SIZE_THROUGH(SeLaunch, lengths) && launch.lengths;
}

/// The size of memory argument `index` as a buffer. OpenCL leaves it undefined what a kernel does
/// to buffers that overlap, so a slice gets no more than its own bytes, and arguments that start
/// at the same place share the longest one's buffer.
std::size_t getBufferBytes(const SeLaunch &launch, std::uint32_t index) {
  if (!hasLengths(launch))
    return toTheEnd;
  std::size_t bytes = 0;
  for (std::uint32_t i = 0; i < launch.argumentCount; ++i)
    if (launch.kinds[i] == SE_ARGUMENT_MEMORY && launch.offsets[i] == launch.offsets[index] &&
        load<Memory *>(launch.addresses[i]) == load<Memory *>(launch.addresses[index]))
      bytes = std::max<std::size_t>(bytes, launch.lengths[i]);
  return bytes;
}

/// Sets a kernel's parameters in order, skipping those that the last launch left as they should be.
class ArgumentSetter {
public:
  ArgumentSetter(const Context &context, const Kernel &kernel, KernelInstance &instance)
      : context_(context), offsetPointers_(kernel.offsetPointers), instance_(instance),
        kernel_(instance.handle.get()) {}

  cl_int addValue(const void *address, std::size_t bytes) {
    ArgumentKey key{
        {}, static_cast<std::uint32_t>(bytes), SE_ARGUMENT_VALUE, bytes <= sizeof key.bits};
    // The common sizes are loaded whole: a copy of unknown size would stall the comparison.
    if (bytes == sizeof(std::uint32_t))
      key.bits[0] = load<std::uint32_t>(address);
    else if (bytes == sizeof(std::uint64_t))
      key.bits[0] = load<std::uint64_t>(address);
    else if (key.isKnown)
      std::memcpy(key.bits.data(), address, bytes);
    return add(key, [&] { return clSetKernelArg(kernel_, index_, bytes, address); });
  }

  /// A value for a pointer parameter, from getAddress. Its memory is among the reachable.
  cl_int addAddress(const void *value) {
    void *const pointer = load<void *>(value);
    return add({}, [&] { return pointer ? setSvm(pointer) : setBuffer(nullptr); });
  }

  /// Whether the arguments must be set again, on a new cl_kernel.
  bool needsNewKernel() const { return needsNewKernel_; }

  bool isNextAPointer(const Kernel &kernel) const {
    return index_ < kernel.parameters.size() &&
           kernel.parameters[index_].kind == SE_ARGUMENT_MEMORY;
  }

  /// OpenCL refuses a local argument of no size.
  cl_int addShared(std::size_t bytes) {
    return add({{bytes, 0}, 0, SE_ARGUMENT_SHARED, true}, [&] {
      return clSetKernelArg(kernel_, index_, std::max<std::size_t>(bytes, 1), nullptr);
    });
  }

  cl_int addMemory(Memory *memory, std::size_t offset, std::size_t bytes) {
    if (bytes == 0) // There are no empty sub-buffers.
      memory = nullptr;
    // An empty slice may start at the end of its memory, where OpenCL can name nothing.
    if (!memory || offset >= memory->getByteCount())
      offset = 0;
    // A sub-buffer may have been released since it was set.
    const bool isKnown = !memory || memory->getPointer() || !needsSubBuffer(offset, bytes);
    return add({{memory ? memory->getId() : 0, offset}, 0, SE_ARGUMENT_MEMORY, isKnown},
               [&] { return memory ? setMemory(*memory, offset, bytes) : setBuffer(nullptr); });
  }

private:
  template <typename Set> cl_int add(const ArgumentKey &key, Set set) {
    if (index_ >= instance_.arguments.size()) [[unlikely]]
      return CL_INVALID_ARG_INDEX;
    ArgumentKey &last = instance_.arguments[index_];
    cl_int status = CL_SUCCESS;
    if (!key.isKnown || key != last) {
      status = set();
      last = status == CL_SUCCESS ? key : ArgumentKey{};
    }
    ++index_;
    return status;
  }

  void noteBinding(Binding binding) {
    const Binding last = std::exchange(instance_.bindings[index_], binding);
    needsNewKernel_ |=
        context_.workarounds.losesReboundArguments && last != Binding::None && last != binding;
  }

  bool needsSubBuffer(std::size_t offset, std::size_t bytes) const {
    // A driver that crashes on them gets one only where nothing else can say the offset.
    if (context_.workarounds.crashesOnSubBuffers)
      return offset != 0 && std::ranges::find(offsetPointers_, index_) == offsetPointers_.end();
    return offset != 0 || bytes != toTheEnd;
  }

  cl_int setOffset(cl_ulong offset) {
    const auto found = std::ranges::find(offsetPointers_, index_);
    if (found == offsetPointers_.end())
      return CL_SUCCESS;
    return clSetKernelArg(kernel_, instance_.arguments.size() + (found - offsetPointers_.begin()),
                          sizeof offset, &offset);
  }

  cl_int setBuffer(cl_mem buffer, std::size_t offset = 0) {
    if (const cl_int status = setOffset(offset))
      return status;
    noteBinding(Binding::Buffer);
    return clSetKernelArg(kernel_, index_, sizeof(cl_mem), &buffer);
  }

  cl_int setSvm(const void *pointer) {
    noteBinding(Binding::Svm);
    return context_.svm ? context_.svm->setArgument(kernel_, index_, pointer)
                        : CL_INVALID_ARG_VALUE;
  }

  cl_int setMemory(Memory &memory, std::size_t offset, std::size_t bytes) {
    if (memory.getPointer())
      return setSvm(memory.getPointer() + offset);
    if (!needsSubBuffer(offset, bytes))
      return setBuffer(memory.getPlainBuffer(), offset);
    cl_int status = CL_SUCCESS;
    cl_mem view = instance_.views.emplace_back(memory.getView(offset, bytes, status)).get();
    return status == CL_SUCCESS ? setBuffer(view) : status;
  }

  const Context &context_;
  const OffsetPointers &offsetPointers_;
  KernelInstance &instance_;
  cl_kernel kernel_;
  cl_uint index_ = 0;
  bool needsNewKernel_ = false;
};

[[gnu::noinline]] Error setArguments(const Context &context, const Kernel &kernel,
                                     KernelInstance &instance, const SeLaunch &launch) {
  ArgumentSetter setter(context, kernel, instance);
  for (std::uint32_t i = 0; i < launch.argumentCount; ++i) {
    cl_int status = CL_SUCCESS;
    if (launch.kinds[i] == SE_ARGUMENT_VALUE)
      status = launch.sizes[i] == sizeof(void *) && setter.isNextAPointer(kernel)
                   ? setter.addAddress(launch.addresses[i])
                   : setter.addValue(launch.addresses[i], launch.sizes[i]);
    else if (launch.kinds[i] == SE_ARGUMENT_MEMORY)
      status = setter.addMemory(load<Memory *>(launch.addresses[i]), launch.offsets[i],
                                getBufferBytes(launch, i));
    else
      status = setter.addShared(launch.sizes[i]);
    if (status != CL_SUCCESS) [[unlikely]]
      return makeArgumentError(status, i);
  }
  if (setter.needsNewKernel()) [[unlikely]] {
    const Error error = kernel.renew(instance);
    return error ? error : setArguments(context, kernel, instance, launch);
  }
  if (kernel.hasPlaceholder)
    return check(setter.addShared(0), "setting the placeholder parameter");
  return Error::success();
}

/// The usual launch again: numbers and whole memory or SVM, where the last launch had the same. The
/// driver's own code pushes ours out of the CPU's caches, so this is short. If it gives false,
/// setArguments must do them all.
bool updateArguments(const Context &context, KernelInstance &instance, const SeLaunch &launch) {
  if (launch.argumentCount != instance.arguments.size() || hasLengths(launch))
    return false;
  for (cl_uint i = 0; i < launch.argumentCount; ++i) {
    ArgumentKey &last = instance.arguments[i];
    const void *const address = launch.addresses[i];
    if (!last.isKnown || last.kind != launch.kinds[i])
      return false;
    std::array<std::uint64_t, 2> bits{};
    const Memory *memory = nullptr;
    if (last.kind == SE_ARGUMENT_MEMORY && (memory = load<const Memory *>(address)))
      bits = {memory->getId(), launch.offsets[i]};
    else if (last.bytes == sizeof(std::uint32_t) && launch.sizes[i] == last.bytes)
      bits[0] = load<std::uint32_t>(address);
    else if (last.bytes == sizeof(std::uint64_t) && launch.sizes[i] == last.bytes)
      bits[0] = load<std::uint64_t>(address);
    else
      return false;
    if (bits[0] == last.bits[0] && bits[1] == last.bits[1])
      continue;
    if (memory && (!memory->getPointer() || instance.bindings[i] != Binding::Svm ||
                   bits[1] >= memory->getByteCount()))
      return false;
    cl_kernel kernel = instance.handle.get();
    last.bits = bits;
    last.isKnown = (memory ? context.svm->setArgument(kernel, i, memory->getPointer() + bits[1])
                           : clSetKernelArg(kernel, i, last.bytes, address)) == CL_SUCCESS;
    if (!last.isKnown)
      return false;
  }
  return true;
}

} // namespace

Error Device::launch(PlatformStream &stream, const SeLaunch &launch) {
  const std::array<std::size_t, 3> local{launch.block[0], launch.block[1], launch.block[2]};
  Kernel &kernel = plugin::getLaunchedKernel<Kernel>(launch).selectFor(local);
  const std::array<std::size_t, 3> global{local[0] * launch.grid[0], local[1] * launch.grid[1],
                                          local[2] * launch.grid[2]};
  if (kernel.requiredBlock[0] != 0 && kernel.requiredBlock != local) [[unlikely]]
    return makeBlockError(local, kernel.requiredBlock);
  const cl_uint dimensions = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;

  const auto driverLock = context_->lockDriver();
  const auto lease = kernel.acquire();
  if (!lease) [[unlikely]]
    return lease.takeError();
  KernelInstance &instance = **lease;
  if (!updateArguments(*context_, instance, launch)) [[unlikely]]
    if (Error error = setArguments(*context_, kernel, instance, launch))
      return error;
  if (Error error = reachable_.declareTo(instance.handle.get(), instance.reachableVersion))
    return error;
  Stream &on = Stream::from(stream);
  cl_kernel handle = instance.handle.get();
  // The caller may be the one who is to release a hold on another stream.
  const cl_int status =
      kernel.widths ? kernel.widths->enqueue(on.getSharedQueue(), !context_->isAnyHeld, handle,
                                             kernel.widest, dimensions, global, local)
                    : clEnqueueNDRangeKernel(on.getQueue(), handle, dimensions, nullptr,
                                             global.data(), local.data(), 0, nullptr, nullptr);
  return on.noteEnqueued("clEnqueueNDRangeKernel", status);
}

} // namespace streamexecutor::opencl
