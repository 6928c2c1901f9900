#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace streamexecutor::kit {

/// Address space whose pages take memory only once they are touched.
class Mapping {
public:
  /// Throws std::bad_alloc.
  explicit Mapping(std::size_t bytes, int extraFlags = 0)
      : data_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | extraFlags, -1, 0)),
        bytes_(bytes) {
    if (data_ == MAP_FAILED)
      throw std::bad_alloc();
    madvise(data_, bytes_, MADV_NOHUGEPAGE);
  }
  Mapping(const Mapping &) = delete;
  Mapping &operator=(const Mapping &) = delete;
  ~Mapping() { munmap(data_, bytes_); }

  std::byte *data() const noexcept { return static_cast<std::byte *>(data_); }
  std::size_t size() const noexcept { return bytes_; }

private:
  void *data_;
  std::size_t bytes_;
};

} // namespace streamexecutor::kit
