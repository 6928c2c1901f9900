#pragma once

#include <cstddef>

namespace streamexecutor::kit {

/// Address space whose pages take memory only once they are touched.
class Mapping {
public:
  /// `extraFlags` are for mmap. Throws std::bad_alloc.
  explicit Mapping(std::size_t bytes, int extraFlags = 0);
  Mapping(const Mapping &) = delete;
  Mapping &operator=(const Mapping &) = delete;
  ~Mapping();

  std::byte *data() const noexcept { return static_cast<std::byte *>(data_); }
  std::size_t size() const noexcept { return bytes_; }

private:
  void *data_;
  std::size_t bytes_;
};

} // namespace streamexecutor::kit
