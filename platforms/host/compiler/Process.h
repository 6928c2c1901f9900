/// \file
/// Runs a compiler, with no shell. What goes in and out is in memory, so no file is left behind.
#pragma once

#include <streamexecutor/Error.h>

#include <filesystem>
#include <string>
#include <vector>

namespace streamexecutor::host {

struct Outcome {
  /// The exit status, or 128 plus a signal's number. It is zero if the program reaps its children
  /// itself, so the output must decide.
  int status = 0;
  std::string output;
  std::string log; ///< The standard error.
};

/// `arguments[0]` is a path. An error means that the program could not be started.
Expected<Outcome> runProgram(const std::vector<std::string> &arguments,
                             const std::vector<std::string> &environment, std::string_view input);

/// Ours, but with messages in plain English and without a preloaded sanitizer. `temporaryFolder`
/// becomes TMPDIR.
std::vector<std::string> copyEnvironment(const std::string &temporaryFolder = "/tmp");

/// Empty if it is not set.
std::string_view getVariable(const char *name);
bool isProgram(const std::filesystem::path &path);

/// "cannot <action> '<path>'", and what the errno value `code` means.
Error describeSystemError(std::string_view action, std::string_view path, int code);

} // namespace streamexecutor::host
