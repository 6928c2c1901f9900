#include <streamexecutor/kit/Process.h>
#include <streamexecutor/kit/detail/System.h>

#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace streamexecutor::kit {
namespace {

/// A file in memory. Its descriptor is none of the standard three, even if those are closed.
class MemoryFile {
public:
  MemoryFile() {
    const int first = memfd_create("streamexecutor-compiler", MFD_CLOEXEC);
    descriptor_ = first < 0 ? first : fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (first >= 0)
      close(first);
  }
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() {
    if (descriptor_ >= 0)
      close(descriptor_);
  }

  int get() const { return descriptor_; }

  bool write(std::string_view bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t count =
          pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
      if (count < 0)
        return false;
      done += static_cast<std::size_t>(count);
    }
    return true;
  }

  std::string read() const {
    std::string bytes(static_cast<std::size_t>(std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0)),
                      '\0');
    bytes.resize(static_cast<std::size_t>(
        std::max<ssize_t>(pread(descriptor_, bytes.data(), bytes.size(), 0), 0)));
    return bytes;
  }

private:
  int descriptor_;
};

using StandardFiles = std::array<MemoryFile, 3>;

std::vector<char *> toArgumentList(const std::vector<std::string> &strings) {
  std::vector<char *> list;
  list.reserve(strings.size() + 1);
  for (const std::string &text : strings)
    list.push_back(const_cast<char *>(text.c_str()));
  list.push_back(nullptr);
  return list;
}

/// Gives zero or an errno value.
int spawn(pid_t &child, const std::vector<std::string> &arguments,
          const std::vector<std::string> &environment, const StandardFiles &standard) {
  const std::vector<char *> argumentList = toArgumentList(arguments);
  const std::vector<char *> environmentList = toArgumentList(environment);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&files, standard[number].get(), number);
  // A compile in the background must not keep the program's pipes and sockets open.
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  // A compiler waits for its own children, which it cannot do if it inherits an ignored SIGCHLD.
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGCHLD);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int code = posix_spawn(&child, argumentList[0], &files, &attributes, argumentList.data(),
                               environmentList.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return code;
}

} // namespace

Expected<Outcome> runProgram(const std::vector<std::string> &arguments,
                             const std::vector<std::string> &environment, std::string_view input) {
  const StandardFiles standard;
  if (std::ranges::any_of(standard, [](const MemoryFile &file) { return file.get() < 0; }) ||
      !standard[STDIN_FILENO].write(input))
    return describeSystemError("write the input of", arguments[0], errno);
  pid_t child = 0;
  if (const int code = spawn(child, arguments, environment, standard))
    return describeSystemError("run", arguments[0], code);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  Outcome outcome{WEXITSTATUS(status), standard[STDOUT_FILENO].read(),
                  standard[STDERR_FILENO].read()};
  if (WIFSIGNALED(status)) {
    outcome.status = 128 + WTERMSIG(status);
    outcome.log += fmt::format("'{}' was ended by signal {}", arguments[0], WTERMSIG(status));
  }
  return outcome;
}

std::vector<std::string> copyEnvironment(const std::string &temporaryFolder) {
  std::vector<std::string> variables{"LC_ALL=C", "TMPDIR=" + temporaryFolder};
  for (char **entry = environ; entry && *entry; ++entry) {
    const std::string_view name =
        std::string_view(*entry).substr(0, std::string_view(*entry).find('='));
    if (name != "LC_ALL" && name != "TMPDIR" && name != "LD_PRELOAD")
      variables.emplace_back(*entry);
  }
  return variables;
}

bool isProgram(const std::filesystem::path &path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

} // namespace streamexecutor::kit
