#pragma once

#include <unistd.h>

#include <cerrno>
#include <optional>
#include <string>

namespace streamexecutor::detail {

class FileDescriptor {
public:
  explicit FileDescriptor(int descriptor) noexcept : descriptor_(descriptor) {}
  FileDescriptor(const FileDescriptor &) = delete;
  ~FileDescriptor() {
    if (descriptor_ >= 0)
      ::close(descriptor_);
  }
  explicit operator bool() const noexcept { return descriptor_ >= 0; }
  int get() const noexcept { return descriptor_; }

private:
  int descriptor_;
};

/// Reads from the start, up to `bytes` or the end.
inline std::optional<std::string> readBytes(const FileDescriptor &file, std::size_t bytes) {
  std::string content(bytes, '\0');
  std::size_t done = 0;
  while (done < bytes) {
    const ssize_t count = ::pread(file.get(), content.data() + done, bytes - done, done);
    if (count == 0)
      break;
    if (count > 0)
      done += count;
    else if (errno != EINTR)
      return std::nullopt;
  }
  content.resize(done);
  return content;
}

} // namespace streamexecutor::detail
