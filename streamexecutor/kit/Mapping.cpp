#include <streamexecutor/kit/detail/Mapping.h>

#include <sys/mman.h>

#include <new>

namespace streamexecutor::kit {

Mapping::Mapping(std::size_t bytes, int extraFlags)
    : data_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | extraFlags, -1, 0)),
      bytes_(bytes) {
  if (data_ == MAP_FAILED)
    throw std::bad_alloc();
  madvise(data_, bytes_, MADV_NOHUGEPAGE);
}

Mapping::~Mapping() { munmap(data_, bytes_); }

} // namespace streamexecutor::kit
