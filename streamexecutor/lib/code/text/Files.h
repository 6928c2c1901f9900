/// \file
/// Reading whole files, without exceptions and without waiting on a pipe.
#pragma once

#include <streamexecutor/Error.h>

#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <utility>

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

/// The same for every path to one file.
using FileIdentity = std::pair<dev_t, ino_t>;

/// Nothing if `path` does not exist or is a directory.
std::optional<FileIdentity> identifyFile(const std::string &path);
using FileIdentifier = decltype(&identifyFile);

/// Reads from the start, up to `bytes` or the end.
std::optional<std::string> readBytes(const FileDescriptor &file, std::size_t bytes);

/// The bytes of a regular file of at most Source::maxBytes. Errors do not name the file.
Expected<std::string> readSourceFile(const std::string &path);

/// The error for source of `bytes`, which is past the limit.
Error sourceTooLarge(std::size_t bytes);

} // namespace streamexecutor::detail
