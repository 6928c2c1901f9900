#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace streamexecutor::test {

/// A temporary directory for source files and caches.
class Folder {
public:
  Folder() {
    std::string name = std::filesystem::temp_directory_path() / "se-source-XXXXXX";
    if (!mkdtemp(name.data()))
      throw std::runtime_error("cannot create " + name);
    path_ = name;
  }
  Folder(const Folder &) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path &getPath() const { return path_; }

  /// Writes a file, with any directories above it, and gives its path.
  std::filesystem::path write(const std::filesystem::path &name, std::string_view bytes) const {
    std::filesystem::path path = path_ / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }

private:
  std::filesystem::path path_;
};

} // namespace streamexecutor::test
