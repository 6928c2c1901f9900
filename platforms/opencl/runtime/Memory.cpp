#include "opencl/runtime/Memory.h"

#include "opencl/runtime/Device.h"
#include <streamexecutor/kit/Machine.h>

#include <fmt/format.h>

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

namespace streamexecutor::opencl {
namespace {

constexpr std::size_t promisedAlignment = 256;
constexpr std::size_t maxCachedViews = 32;
constexpr int svmTries = 8;

Error makeOutOfMemory(std::size_t bytes) {
  return make_error(ErrorCode::OutOfMemory, fmt::format("the driver has no {} bytes", bytes));
}

Error checkHostBacking(const Context &context, std::size_t bytes) {
  if (!context.workarounds.mirrorsSvmOnHost)
    return Error::success();
  static const std::size_t limit = kit::getTotalMemory() / 4 * 3;
  if (context.svmBytes + bytes <= limit)
    return Error::success();
  return make_error(ErrorCode::OutOfMemory,
                    fmt::format("this driver backs SVM with host memory, and may take {} bytes of "
                                "that; SE_OPENCL_MEMORY=buffers needs none",
                                limit));
}

Expected<Owned<cl_mem>> createBuffer(const Context &context, cl_mem_flags flags, std::size_t bytes,
                                     void *storage = nullptr) {
  return create("clCreateBuffer", clCreateBuffer, context.handle.get(), CL_MEM_READ_WRITE | flags,
                bytes, storage);
}

/// A buffer cannot ask for an alignment, but a CPU device uses in place the storage that it gets.
Expected<Owned<cl_mem>> createAlignedHostBuffer(const Context &context, std::size_t bytes) {
  void *storage = nullptr;
  if (posix_memalign(&storage, std::max(promisedAlignment, context.baseAlignment), bytes) != 0)
    return makeOutOfMemory(bytes);
  std::unique_ptr<void, decltype(&std::free)> owner(storage, &std::free);
  auto buffer = createBuffer(context, CL_MEM_USE_HOST_PTR, bytes, storage);
  if (!buffer)
    return buffer;
  const auto freeStorage = [](cl_mem, void *pointer) { std::free(pointer); };
  if (Error error = check(clSetMemObjectDestructorCallback(buffer->get(), freeStorage, storage),
                          "clSetMemObjectDestructorCallback"))
    return error;
  static_cast<void>(owner.release());
  return buffer;
}

/// GPU drivers find room for memory at its first use, which is too late to report that it is full.
/// So a byte is written at once.
Error finishFirstUse(cl_int writeStatus, cl_command_queue queue) {
  return check(writeStatus == CL_SUCCESS ? clFinish(queue) : writeStatus,
               "the first use of new memory");
}

/// A CPU reads and writes a large array at random about 1.5 times as fast in huge pages.
void askForHugePages(void *first, std::size_t bytes) {
  constexpr std::size_t hugePageBytes = std::size_t{2} << 20, largeBytes = std::size_t{16} << 20;
  if (bytes >= largeBytes && std::align(hugePageBytes, hugePageBytes, first, bytes))
    madvise(first, bytes / hugePageBytes * hugePageBytes, MADV_HUGEPAGE);
}

/// The storage starts at the first aligned byte of `bytes + padding`.
Expected<SvmStorage> allocateSvm(const Context &context, std::size_t bytes, std::size_t padding) {
  if (Error error = checkHostBacking(context, bytes))
    return error;
  std::size_t room = bytes + padding;
  void *allocation = nullptr;
  for (int tries = context.workarounds.spuriousSvmFailures ? svmTries : 1; !allocation && tries > 0;
       --tries)
    allocation = context.svm->allocate(context.handle.get(), CL_MEM_READ_WRITE, room, 0);
  if (!allocation)
    return makeOutOfMemory(bytes);
  if (context.kind == SE_DEVICE_CPU)
    askForHugePages(allocation, room);
  context.svmBytes += bytes;
  SvmStorage owner(static_cast<std::byte *>(allocation), [&context, bytes](std::byte *own) {
    context.svm->free(context.handle.get(), own);
    context.svmBytes -= bytes;
  });
  if (std::align(promisedAlignment, bytes, allocation, room))
    return SvmStorage(owner, static_cast<std::byte *>(allocation));
  // The driver aligns SVM less than CL_DEVICE_MEM_BASE_ADDR_ALIGN says, as Mesa's rusticl does.
  owner.reset();
  return allocateSvm(context, bytes, promisedAlignment);
}

} // namespace

// clSVMAlloc refuses an alignment above the device's own.
std::size_t Memory::getPadding(const Context &context) {
  return context.svm && context.baseAlignment < promisedAlignment ? promisedAlignment : 0;
}

Expected<cl_mem> Memory::getBuffer() {
  const std::lock_guard lock(mutex_);
  if (!buffer_) {
    auto buffer = createBuffer(context_, CL_MEM_USE_HOST_PTR, bytes_, getPointer());
    if (!buffer)
      return buffer.takeError();
    buffer_ = std::move(*buffer);
  }
  return buffer_.get();
}

Owned<cl_mem> Memory::getView(std::size_t offset, std::size_t bytes, cl_int &status) {
  bytes = std::min(bytes, bytes_ - offset);
  const std::lock_guard lock(mutex_);
  if (const auto found = views_.find({offset, bytes}); found != views_.end())
    return retain(found->second.get());

  // Sub-buffers do not nest, and a wrapped buffer may already be one.
  cl_mem parent = query<cl_mem>(clGetMemObjectInfo, buffer_.get(), CL_MEM_ASSOCIATED_MEMOBJECT);
  const auto origin = query<std::size_t>(clGetMemObjectInfo, buffer_.get(), CL_MEM_OFFSET);
  const cl_buffer_region region{origin + offset, bytes};
  Owned<cl_mem> view(clCreateSubBuffer(parent ? parent : buffer_.get(), 0,
                                       CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  if (!view)
    return view;
  if (views_.size() == maxCachedViews)
    views_.clear();
  views_.emplace(std::pair(offset, bytes), retain(view.get()));
  return view;
}

Error ReachableMemory::add(const Memory &memory) {
  const std::lock_guard lock(mutex_);
  if (!placeholder_) {
    Expected<SvmStorage> placeholder = allocateSvm(context_, 1, promisedAlignment);
    if (!placeholder)
      return placeholder.takeError();
    pointers_.push_back(placeholder->get());
    placeholder_ = std::move(*placeholder);
  }
  const auto place = std::ranges::lower_bound(members_, &memory);
  if (place != members_.end() && *place == &memory)
    return Error::success();
  const std::ptrdiff_t index = place - members_.begin();
  if (pointers_.size() == pointers_.capacity())
    pointers_.reserve(2 * pointers_.size()); // So that only the first insertion can throw.
  members_.insert(place, &memory);
  pointers_.insert(pointers_.begin() + index, memory.getPointer());
  ++version_;
  return Error::success();
}

void ReachableMemory::remove(const Memory &memory) {
  const std::lock_guard lock(mutex_);
  const auto place = std::ranges::lower_bound(members_, &memory);
  if (place == members_.end() || *place != &memory)
    return;
  pointers_.erase(pointers_.begin() + (place - members_.begin()));
  members_.erase(place);
  ++version_;
}

Error ReachableMemory::declareChanges(cl_kernel kernel, std::uint64_t &knownVersion) {
  const std::lock_guard lock(mutex_);
  const cl_int status = context_.svm->setExecInfo(
      kernel, SvmApi::execInfoPointers, pointers_.size() * sizeof(void *), pointers_.data());
  if (status == CL_SUCCESS)
    knownVersion = version_;
  return check(status, "clSetKernelExecInfo");
}

Expected<SvmStorage> Device::allocateUsableSvm(std::size_t bytes) const {
  Expected<SvmStorage> storage = allocateSvm(*context_, bytes, Memory::getPadding(*context_));
  if (!storage || !context_->discrete)
    return storage;
  const cl_uchar zero = 0;
  cl_command_queue queue = serviceQueue_.get();
  if (Error error = finishFirstUse(
          context_->svm->copy(queue, CL_TRUE, storage->get(), &zero, 1, 0, nullptr, nullptr),
          queue))
    return error;
  return storage;
}

Expected<Owned<cl_mem>> Device::allocateUsableBuffer(std::size_t bytes) const {
  auto buffer = context_->kind == SE_DEVICE_CPU ? createAlignedHostBuffer(*context_, bytes)
                                                : createBuffer(*context_, 0, bytes);
  if (!buffer || !context_->discrete)
    return buffer;
  const cl_uchar zero = 0;
  cl_command_queue queue = serviceQueue_.get();
  if (Error error = finishFirstUse(
          clEnqueueFillBuffer(queue, buffer->get(), &zero, 1, 0, 1, 0, nullptr, nullptr), queue))
    return error;
  return buffer;
}

Expected<SeMemory *> Device::allocate(std::uint64_t bytes) {
  const auto driverLock = context_->lockDriver();
  const auto adopt = [&](auto storage) -> Expected<SeMemory *> {
    if (!storage)
      return storage.takeError();
    return reinterpret_cast<SeMemory *>(new Memory(*context_, std::move(*storage), bytes));
  };
  if (!context_->svm)
    return adopt(allocateUsableBuffer(bytes));
  return adopt(context_->workarounds.costlySmallSvm ? slabs_.take(bytes)
                                                    : allocateUsableSvm(bytes));
}

void Device::free(SeMemory *memory) {
  const auto driverLock = context_->lockDriver();
  const std::unique_ptr<Memory> owner(&Memory::from(memory));
  reachable_.remove(*owner);
}

Expected<std::uint64_t> Device::getAddress(SeMemory *memory) {
  void *const pointer = Memory::from(memory).getPointer();
  if (!pointer)
    return make_error(ErrorCode::Unsupported, "a cl_mem has no device address");
  if (Error error = reachable_.add(Memory::from(memory)))
    return error;
  return reinterpret_cast<std::uintptr_t>(pointer);
}

// OpenCL has no call for pinning, but GPU drivers pin a mapped buffer of this kind, and know its
// addresses when a copy names them.
Expected<void *> Device::allocatePinned(std::uint64_t bytes) {
  auto buffer = createBuffer(*context_, CL_MEM_ALLOC_HOST_PTR, bytes);
  if (!buffer)
    return buffer.takeError();
  cl_int status = CL_SUCCESS;
  void *const pointer =
      clEnqueueMapBuffer(serviceQueue_.get(), buffer->get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                         bytes, 0, nullptr, nullptr, &status);
  if (status != CL_SUCCESS)
    return makeError(status, "clEnqueueMapBuffer");
  const std::lock_guard lock(pinnedMutex_);
  pinned_.emplace(pointer, std::move(*buffer));
  return pointer;
}

void Device::freePinned(void *pointer) {
  std::unique_lock lock(pinnedMutex_);
  const auto entry = pinned_.extract(pointer);
  lock.unlock();
  clEnqueueUnmapMemObject(serviceQueue_.get(), entry.mapped().get(), pointer, 0, nullptr, nullptr);
  clFinish(serviceQueue_.get());
}

} // namespace streamexecutor::opencl
