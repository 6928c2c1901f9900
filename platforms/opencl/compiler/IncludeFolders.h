/// \file
/// Include folders, under names that any driver takes. OpenCL's options are one string, and drivers
/// disagree on how a path in it is quoted: PoCL has no way at all.
#pragma once

#include <string>
#include <vector>

namespace streamexecutor::opencl {

/// Holds each folder whose path would need quoting open, and names it by its descriptor in /proc.
class IncludeFolders {
public:
  /// Takes the -I options from a list that ends with a null, and may itself be null.
  explicit IncludeFolders(const char *const *options);
  IncludeFolders(IncludeFolders &&) = default;
  ~IncludeFolders();

  /// The driver's options, each after a space. They are valid while this object lives.
  const std::string &getOptions() const { return options_; }
  /// Puts the folders' real paths back in a compiler's log.
  std::string restorePaths(std::string log) const;

private:
  struct Alias {
    int descriptor;
    std::string alias;
    std::string path;
  };

  std::vector<Alias> aliases_;
  std::string options_;
};

} // namespace streamexecutor::opencl
