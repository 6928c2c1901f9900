/// \file
/// Device memory: shared virtual memory (SVM) where the device has it, and otherwise buffers.
#pragma once

#include "opencl/runtime/Context.h"
#include "opencl/runtime/Slabs.h"

#include <atomic>
#include <map>
#include <vector>

namespace streamexecutor::opencl {

/// What an SeMemory points to.
class Memory {
public:
  /// How much more than it was asked for an allocation takes from the driver.
  static std::size_t getPadding(const Context &context);

  static Memory &from(void *handle) { return *static_cast<Memory *>(handle); }

  Memory(const Context &context, Owned<cl_mem> buffer, std::size_t bytes)
      : context_(context), bytes_(bytes), buffer_(std::move(buffer)) {}
  /// SVM. If it is someone else's, `storage` owns nothing.
  Memory(const Context &context, SvmStorage storage, std::size_t bytes)
      : storage_(std::move(storage)), context_(context), bytes_(bytes) {}

  /// Unlike an address or a handle, this is never used again. It is not zero.
  std::uint64_t getId() const { return id_; }
  std::size_t getByteCount() const { return bytes_; }
  /// Null unless this is SVM.
  std::byte *getPointer() const { return storage_.get(); }
  /// The whole memory as a buffer, which it owns. For SVM the first call makes one over it.
  Expected<cl_mem> getBuffer();
  /// The same, when getPointer is null.
  cl_mem getPlainBuffer() const { return buffer_.get(); }
  /// A sub-buffer of `bytes` from `offset`, or of fewer if the memory ends first. Not for SVM.
  Owned<cl_mem> getView(std::size_t offset, std::size_t bytes, cl_int &status);

private:
  static inline std::atomic<std::uint64_t> lastId_ = 0;

  const std::uint64_t id_ = ++lastId_;
  const SvmStorage storage_; ///< Before the buffers over it, so that it is freed after them.
  const Context &context_;
  const std::size_t bytes_;
  std::mutex mutex_;
  Owned<cl_mem> buffer_;
  std::map<std::pair<std::size_t, std::size_t>, Owned<cl_mem>> views_; ///< By offset and size.
};

/// The SVM whose address has been handed out. OpenCL must be told of all that a kernel might reach
/// other than through its arguments.
class ReachableMemory {
public:
  explicit ReachableMemory(const Context &context) : context_(context) {}

  Error add(const Memory &memory);
  void remove(const Memory &memory);

  /// Tells `kernel`, unless `knownVersion` shows that it is up to date. Start that at zero.
  Error declareTo(cl_kernel kernel, std::uint64_t &knownVersion) {
    if (knownVersion == version_.load(std::memory_order_acquire)) [[likely]]
      return Error::success();
    return declareChanges(kernel, knownVersion);
  }

private:
  Error declareChanges(cl_kernel kernel, std::uint64_t &knownVersion);

  const Context &context_;
  std::atomic<std::uint64_t> version_ = 0;
  std::mutex mutex_;
  std::vector<const Memory *> members_; ///< Sorted. Wrapped memory may alias another member.
  std::vector<void *> pointers_;        ///< The members' addresses, then the placeholder's.
  /// Always listed, because an empty list cannot replace one that names freed memory.
  SvmStorage placeholder_;
};

} // namespace streamexecutor::opencl
