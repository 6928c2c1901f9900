/// \file
/// Runs a compiler, with no shell. What goes in and out is in memory, so no file is left behind.
#pragma once

#include <streamexecutor/Error.h>

#include <filesystem>
#include <string>
#include <vector>

namespace streamexecutor::kit {

/// What a program left when it ended.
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

/// Whether it is a file that this process may run.
bool isProgram(const std::filesystem::path &path);

} // namespace streamexecutor::kit
