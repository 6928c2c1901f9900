#include "host/compiler/Workspace.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>

namespace streamexecutor::host {
namespace {

namespace fs = std::filesystem;

Error describeSystemError(std::string_view action, std::string_view path, int code) {
  return make_error(ErrorCode::Unavailable, fmt::format("cannot {} '{}': {}", action, path,
                                                        std::generic_category().message(code)));
}

std::vector<char *> toArgumentList(const std::vector<std::string> &strings) {
  std::vector<char *> list;
  list.reserve(strings.size() + 1);
  for (const std::string &text : strings)
    list.push_back(const_cast<char *>(text.c_str()));
  list.push_back(nullptr);
  return list;
}

/// Ours, but with messages in plain English and without a preloaded sanitizer.
std::vector<std::string> makeEnvironment(const std::string &folder) {
  std::vector<std::string> variables{"LC_ALL=C", "TMPDIR=" + folder};
  for (char **entry = environ; entry && *entry; ++entry) {
    const std::string_view name =
        std::string_view(*entry).substr(0, std::string_view(*entry).find('='));
    if (name != "LC_ALL" && name != "TMPDIR" && name != "LD_PRELOAD")
      variables.emplace_back(*entry);
  }
  return variables;
}

/// Gives zero or an errno value.
int spawn(pid_t &child, const std::vector<std::string> &arguments,
          const std::vector<std::string> &environment, const std::string &log) {
  const std::vector<char *> argumentList = toArgumentList(arguments);
  const std::vector<char *> environmentList = toArgumentList(environment);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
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

Expected<Workspace> Workspace::create() {
  const char *folder = std::getenv("TMPDIR");
  const fs::path parent = fs::absolute(folder && *folder ? folder : "/tmp");
  std::string path = parent / "streamexecutor-XXXXXX";
  if (!mkdtemp(path.data()))
    return describeSystemError("make the compiler's temporary folder in", parent.native(), errno);
  return Workspace(path);
}

Workspace::~Workspace() {
  std::error_code ignored;
  if (!path_.empty())
    fs::remove_all(path_, ignored);
}

Error Workspace::write(std::string_view name, std::string_view bytes) const {
  const fs::path path = path_ / name;
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  return file ? Error::success() : describeSystemError("write", path.native(), errno);
}

Expected<std::string> Workspace::read(std::string_view name) const {
  const std::ifstream file(path_ / name, std::ios::binary);
  if (!file)
    return describeSystemError("read", getPath(name), errno);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

Expected<std::string> Workspace::produce(const std::vector<std::string> &arguments,
                                         std::string_view output) const {
  pid_t child = 0;
  if (const int code = spawn(child, arguments, makeEnvironment(path_), getPath("log")))
    return describeSystemError("run", arguments[0], code);
  // If the program reaps its children itself there is no status, and the output must decide.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (Expected<std::string> made = read(output); made && status == 0)
    return made;

  Expected<std::string> log = read("log");
  if (!log)
    return log;
  const std::string folder = getPath();
  for (std::size_t at = 0; (at = log->find(folder, at)) != std::string::npos;)
    log->erase(at, folder.size());
  if (WIFSIGNALED(status))
    *log += fmt::format("'{}' was ended by signal {}", arguments[0], WTERMSIG(status));
  else if (log->empty())
    *log = fmt::format("'{}' ended with status {} and made nothing; is it a C++ compiler?",
                       arguments[0], WEXITSTATUS(status));
  return make_error(ErrorCode::CompileFailed, *log);
}

} // namespace streamexecutor::host
