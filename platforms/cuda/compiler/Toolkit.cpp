#include "cuda/compiler/Toolkit.h"

#include "cuda/runtime/Status.h"
#include <streamexecutor/kit/Machine.h>

#include <dlfcn.h>

namespace streamexecutor::cuda {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr int oldestMajor = 12;

bool isPresent(const fs::path &path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// Only absolute entries, so that no code is loaded from the working directory.
Paths readPathList(const char *variable) {
  Paths paths;
  const char *value = secure_getenv(variable);
  for (std::string_view rest = value ? value : ""; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(':'));
    if (entry.starts_with('/'))
      paths.emplace_back(entry);
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
  }
  return paths;
}

/// Those of the toolkits that the user has named.
Paths getChosenDirectories() {
  Paths directories;
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    for (const fs::path &root : readPathList(variable))
      directories.insert(directories.end(), {root / "lib64", root / "lib"});
  return directories;
}

Paths getLibraryDirectories() {
  Paths directories = getChosenDirectories();
  for (fs::path &directory : readPathList("LD_LIBRARY_PATH"))
    directories.push_back(std::move(directory));
  directories.insert(directories.end(),
                     {SE_CUDA_LIBRARY_DIR, "/usr/local/cuda/lib64", "/opt/cuda/lib64",
                      fs::path("/usr/lib") / SE_LIBRARY_ARCHITECTURE, "/usr/lib64"});
  return directories;
}

/// The first directory that has `file`, or an empty path.
fs::path findDirectory(const Paths &directories, const fs::path &file) {
  for (const fs::path &directory : directories)
    if (isPresent(directory / file))
      return directory;
  return {};
}

Paths findIncludeDirectories(const fs::path &libraryDirectory) {
  const fs::path include = findDirectory({libraryDirectory / ".." / "include", SE_CUDA_INCLUDE_DIR,
                                          "/usr/local/cuda/include", "/usr/include"},
                                         "cuda_fp16.h");
  if (include.empty())
    return {};
  // From CUDA 13, CUB, Thrust and <cuda/std/...> have a folder of their own.
  return isPresent(include / "cccl") ? Paths{include / "cccl", include} : Paths{include};
}

fs::path getOwnFile() {
  Dl_info info{};
  dladdr(reinterpret_cast<void *>(&getOwnFile), &info);
  return info.dli_fname ? info.dli_fname : "";
}

/// The toolkit with the newest NVRTC in `homes` that suits the driver.
Toolkit findNewest(const Paths &homes, int driverMajor) {
  for (int major = driverMajor; major >= oldestMajor; --major) {
    const std::string nvrtc = fmt::format("libnvrtc.so.{}", major);
    const std::string jitLink = fmt::format("libnvJitLink.so.{}", major);
    const fs::path home = findDirectory(homes, nvrtc);
    if (home.empty())
      continue;
    Paths directories = getLibraryDirectories();
    directories.insert(directories.begin(), home);
    const fs::path linkerHome = findDirectory(directories, jitLink);
    return {major, home / nvrtc, linkerHome.empty() ? fs::path() : linkerHome / jitLink,
            findIncludeDirectories(home)};
  }
  return {};
}

} // namespace

Toolkit Toolkit::find(int driverMajor) {
  for (const fs::path &chosen : getChosenDirectories())
    if (Toolkit toolkit = findNewest({chosen}, driverMajor); !toolkit.nvrtc.empty())
      return toolkit;
  return findNewest(getLibraryDirectories(), driverMajor);
}

std::string Toolkit::getIdentity() const {
  std::string identity =
      kit::describeFile(getOwnFile()) + kit::describeFile(nvrtc) + kit::describeFile(jitLink);
  for (const fs::path &directory : includeDirectories)
    identity += kit::describeFile(directory);
  return identity;
}

Expected<ToolkitLibrary> ToolkitLibrary::open(const fs::path &path, std::string_view product) {
  if (path.empty())
    return fail(ErrorCode::Unavailable,
                "{} was not found; install a CUDA toolkit that the driver supports, or set "
                "CUDA_HOME to one",
                product);
  void *handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    return fail(ErrorCode::Unavailable, "{} did not load: {}", product, dlerror());
  return ToolkitLibrary(handle, path);
}

void *ToolkitLibrary::find(const char *name) {
  void *address = dlsym(handle_, name);
  if (!address && !error_)
    error_ = fail(ErrorCode::Unavailable, "{} is too old: it has no {}", path_, name);
  return address;
}

} // namespace streamexecutor::cuda
