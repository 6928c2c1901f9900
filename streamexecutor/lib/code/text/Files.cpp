#include "code/text/Files.h"

#include "support/Errors.h"
#include "support/FileDescriptor.h"

#include <streamexecutor/Source.h>

#include <fcntl.h>

#include <cerrno>
#include <system_error>

namespace streamexecutor::detail {
namespace {

Error describeErrno() {
  const int code = errno;
  return make_error(code == ENOENT || code == ENOTDIR ? ErrorCode::NotFound
                                                      : ErrorCode::InvalidArgument,
                    std::generic_category().message(code));
}

} // namespace

std::optional<FileIdentity> identifyFile(const std::string &path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode))
    return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

Expected<std::string> readSourceFile(const std::string &path) {
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0)
    return describeErrno();
  if (!S_ISREG(status.st_mode))
    return invalid("it is {}", S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
  const auto bytes = static_cast<std::size_t>(status.st_size);
  if (bytes > Source::maxBytes)
    return sourceTooLarge(bytes);
  std::optional<std::string> content = readBytes(file, bytes);
  if (!content)
    return describeErrno();
  return std::move(*content);
}

Error sourceTooLarge(std::size_t bytes) {
  return invalid("the source reaches {} bytes; the limit is {} MiB ({} bytes)", bytes,
                 Source::maxBytes >> 20, Source::maxBytes);
}

} // namespace streamexecutor::detail
