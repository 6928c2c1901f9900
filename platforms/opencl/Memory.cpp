#include "Memory.h"

#include "Device.h"

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace streamexecutor::opencl {
namespace {

constexpr std::size_t promisedAlignment = 256;
/// Bounds what a program that walks through a buffer leaves in the driver.
constexpr std::size_t maxCachedViews = 4096;

Error makeOutOfMemory(std::size_t bytes) {
  return make_error(ErrorCode::OutOfMemory, fmt::format("the driver has no {} bytes", bytes));
}

/// NVIDIA keeps a copy of all SVM in host memory, and a GPU can have more memory than its host.
Error checkHostBacking(const Context &context, std::size_t bytes) {
  static const std::size_t limit = sysconf(_SC_PHYS_PAGES) / 4 * 3 * sysconf(_SC_PAGESIZE);
  if (!context.nvidia || context.svmBytes + bytes <= limit)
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
  if (posix_memalign(&storage, promisedAlignment, bytes) != 0)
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
Error commit(const Context &context, cl_command_queue queue, const Memory &memory) {
  const cl_uchar zero = 0;
  const cl_int status =
      memory.getPointer()
          ? context.svm->fill(queue, memory.getPointer(), &zero, 1, 1, 0, nullptr, nullptr)
          : clEnqueueFillBuffer(queue, memory.getPlainBuffer(), &zero, 1, 0, 1, 0, nullptr,
                                nullptr);
  return check(status == CL_SUCCESS ? clFinish(queue) : status, "the first use of new memory");
}

} // namespace

// clSVMAlloc refuses an alignment above the device's own.
std::size_t Memory::getPadding(const Context &context) {
  return context.svm && context.baseAlignment < promisedAlignment ? promisedAlignment : 0;
}

Expected<std::unique_ptr<Memory>> Memory::allocate(const Context &context, std::size_t bytes) {
  if (context.svm) {
    if (Error error = checkHostBacking(context, bytes))
      return error;
    std::size_t room = bytes + getPadding(context);
    void *const allocation =
        context.svm->allocate(context.handle.get(), CL_MEM_READ_WRITE, room, 0);
    if (!allocation)
      return makeOutOfMemory(bytes);
    context.svmBytes += bytes;
    void *pointer = allocation;
    std::align(promisedAlignment, bytes, pointer, room);
    return std::make_unique<Memory>(context, pointer, bytes, allocation);
  }
  auto buffer = context.kind == SE_DEVICE_CPU && context.baseAlignment < promisedAlignment
                    ? createAlignedHostBuffer(context, bytes)
                    : createBuffer(context, 0, bytes);
  if (!buffer)
    return buffer.takeError();
  return std::make_unique<Memory>(context, std::move(*buffer), bytes);
}

Memory::~Memory() {
  views_.clear();
  buffer_.reset();
  if (allocation_) {
    context_.svm->free(context_.handle.get(), allocation_);
    context_.svmBytes -= bytes_;
  }
}

Expected<cl_mem> Memory::getBuffer() {
  const std::lock_guard lock(mutex_);
  if (!buffer_) {
    auto buffer = createBuffer(context_, CL_MEM_USE_HOST_PTR, bytes_, pointer_);
    if (!buffer)
      return buffer.takeError();
    buffer_ = std::move(*buffer);
  }
  return buffer_.get();
}

Owned<cl_mem> Memory::getView(std::size_t offset, cl_int &status) {
  const std::lock_guard lock(mutex_);
  if (const auto found = views_.find(offset); found != views_.end())
    return retain(found->second.get());

  // Sub-buffers do not nest, and a wrapped buffer may already be one.
  cl_mem parent = query<cl_mem>(clGetMemObjectInfo, buffer_.get(), CL_MEM_ASSOCIATED_MEMOBJECT);
  const auto origin = query<std::size_t>(clGetMemObjectInfo, buffer_.get(), CL_MEM_OFFSET);
  const cl_buffer_region region{origin + offset, bytes_ - offset};
  Owned<cl_mem> view(clCreateSubBuffer(parent ? parent : buffer_.get(), 0,
                                       CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  if (!view)
    return view;
  if (views_.size() == maxCachedViews)
    views_.clear();
  views_.emplace(offset, retain(view.get()));
  return view;
}

Error ReachableMemory::add(void *pointer) {
  const std::lock_guard lock(mutex_);
  if (!placeholder_) {
    auto placeholder = Memory::allocate(context_, 1);
    if (!placeholder)
      return placeholder.takeError();
    pointers_.push_back((*placeholder)->getPointer());
    placeholder_ = std::move(*placeholder);
  }
  const auto place = std::lower_bound(pointers_.begin(), pointers_.end(), pointer, std::less{});
  if (place == pointers_.end() || *place != pointer) {
    pointers_.insert(place, pointer);
    ++version_;
  }
  return Error::success();
}

void ReachableMemory::remove(void *pointer) {
  const std::lock_guard lock(mutex_);
  if (std::erase(pointers_, pointer) != 0)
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

Expected<SeMemory *> Device::allocate(std::uint64_t bytes) {
  const auto turn = context_->takeTurn();
  auto memory = Memory::allocate(*context_, bytes);
  if (!memory)
    return memory.takeError();
  if (context_->discrete)
    if (Error error = commit(*context_, serviceQueue_.get(), **memory))
      return error;
  return reinterpret_cast<SeMemory *>(memory->release());
}

void Device::free(SeMemory *memory) {
  const auto turn = context_->takeTurn();
  const std::unique_ptr<Memory> owner(&Memory::from(memory));
  if (owner->getPointer())
    reachable_.remove(owner->getPointer());
}

Expected<std::uint64_t> Device::getAddress(SeMemory *memory) {
  void *const pointer = Memory::from(memory).getPointer();
  if (!pointer)
    return make_error(ErrorCode::Unsupported, "a cl_mem has no device address");
  if (Error error = reachable_.add(pointer))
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
