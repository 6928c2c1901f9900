#include "compiler/embed/Job.h"

#include "compiler/Options.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace streamexecutor::compiler::embed {
namespace {

constexpr llvm::StringRef productMark = "\n<product>", errorMark = "\n<error>";

} // namespace

Job::Job(llvm::function_ref<llvm::Expected<std::string>()> work)
    : file_(memfd_create("job", MFD_CLOEXEC)) {
  llvm::outs().flush();
  if (file_ < 0 || (process_ = fork()) < 0)
    failure_ = llvm::errnoAsErrorCode();
  if (process_ != 0)
    return;
  llvm::Expected<std::string> result = work();
  llvm::raw_fd_ostream stream(file_, false);
  if (result)
    stream << *result << productMark;
  else
    stream << toString(result.takeError()) << errorMark;
  stream.flush();
  llvm::outs().flush();
  std::_Exit(0);
}

Job::~Job() {
  if (process_ > 0)
    waitpid(process_, nullptr, 0);
  close(file_);
}

llvm::Expected<std::string> Job::wait() {
  if (failure_)
    return makeError("error: cannot start a process: " + failure_.message());
  if (process_ > 0)
    waitpid(std::exchange(process_, -1), nullptr, 0);
  const auto buffer = llvm::MemoryBuffer::getOpenFile(file_, "job", -1);
  llvm::StringRef text = buffer ? (*buffer)->getBuffer() : "";
  if (text.consume_back(productMark))
    return text.str();
  // One that crashed or passed a limit has printed why.
  return makeError(text.consume_back(errorMark) ? text : "error: a back end gave no code");
}

} // namespace streamexecutor::compiler::embed
