/// \file
/// Runs the system's tools, in a folder of their own.
#pragma once

#include <streamexecutor/Error.h>

#include <filesystem>
#include <string>
#include <vector>

namespace streamexecutor::host {

/// A private temporary folder, which goes with its contents when this does.
class Workspace {
public:
  static Expected<Workspace> create();
  Workspace(Workspace &&other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~Workspace();

  std::string getPath(std::string_view name = "") const { return path_ / name; }
  Error write(std::string_view name, std::string_view bytes) const;
  Expected<std::string> read(std::string_view name) const;

  /// Runs `arguments[0]`, a path, with no shell, and gives the file `output` that it writes here.
  /// If it fails, the error is CompileFailed with all that it printed.
  Expected<std::string> produce(const std::vector<std::string> &arguments,
                                std::string_view output) const;

private:
  explicit Workspace(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

} // namespace streamexecutor::host
