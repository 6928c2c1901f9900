/// \file
/// Finds NVRTC, nvJitLink and the toolkit's headers without loading anything, so that a cached
/// compile can tell which compiler it stands for at the cost of a few file look-ups.
#pragma once

#include <streamexecutor/Error.h>

#include <filesystem>
#include <vector>

namespace streamexecutor::cuda {

struct Toolkit {
  int majorVersion = 0;
  std::filesystem::path nvrtc;   ///< Empty if it was not found.
  std::filesystem::path jitLink; ///< Likewise.
  std::vector<std::filesystem::path> includeDirectories;

  /// A toolkit whose code a driver of this major version can load: the one that CUDA_HOME or
  /// CUDA_PATH names, or else the newest.
  static Toolkit find(int driverMajor);

  /// Changes when the toolkit or this plugin is replaced.
  std::string getIdentity() const;
};

/// A shared library that stays open until the process ends.
class ToolkitLibrary {
public:
  /// Unavailable, naming `product`, if `path` is empty or does not load.
  static Expected<ToolkitLibrary> open(const std::filesystem::path &path, std::string_view product);

  template <typename Function> void bind(Function *&function, const char *name) {
    function = reinterpret_cast<Function *>(find(name));
  }
  /// Unavailable if a function was not found.
  Error getError() const { return error_; }

private:
  ToolkitLibrary(void *handle, std::string path) : handle_(handle), path_(std::move(path)) {}
  void *find(const char *name);

  void *handle_;
  std::string path_;
  Error error_;
};

} // namespace streamexecutor::cuda
