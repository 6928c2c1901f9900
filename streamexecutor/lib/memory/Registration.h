#pragma once

#include "memory/MemoryDevice.h"

namespace streamexecutor::detail {

/// Host memory that copies use in stream order: the user's own, or allocated by us.
class Registration : public RegistrationHeader, public std::enable_shared_from_this<Registration> {
public:
  static Expected<std::shared_ptr<RegistrationHeader>> allocate(MemoryDevice &device,
                                                                std::size_t bytes);
  static Expected<std::shared_ptr<RegistrationHeader>> adopt(MemoryDevice &device, void *memory,
                                                             std::size_t bytes);
  Registration(const Registration &) = delete;
  ~Registration();

  MemoryDevice &device;
  const std::size_t bytes;
  const bool allocated;
  bool pinned = false;
  StampList stamps;

private:
  Registration(MemoryDevice &owner, std::size_t size, bool isAllocated) noexcept
      : device(owner), bytes(size), allocated(isAllocated) {}
  static std::shared_ptr<Registration> make(MemoryDevice &device, std::size_t bytes,
                                            bool allocated);
  static void drop(Registration *registration) noexcept;
  Error list();
  /// Counts these bytes among all allocated host memory, unless the machine cannot hold that.
  Error count();

  /// Unpinned memory is aligned within this. glibc cannot reuse a freed block for an aligned one of
  /// the same size, so its heap would grow with each.
  std::unique_ptr<std::byte[]> storage_;
  bool listed_ = false;
  bool counted_ = false;
};

} // namespace streamexecutor::detail
