#include <streamexecutor/kit/detail/CudaToolkit.h>
#include <streamexecutor/kit/detail/Text.h>

#include <cstdlib>
#include <vector>

namespace streamexecutor::kit {
namespace {

std::vector<std::filesystem::path> listToolkitRoots() {
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const char *root = secure_getenv(variable); root && *root)
      return {root};
  std::vector<std::filesystem::path> roots;
  const char *path = secure_getenv("PATH");
  std::error_code ignored;
  for (const std::filesystem::path folder : split(path ? path : "", ":"))
    if (folder.is_absolute() && exists(folder / "nvcc", ignored))
      roots.push_back(canonical(folder / "nvcc", ignored).parent_path().parent_path());
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/local", "/usr"});
  return roots;
}

} // namespace

bool hasCudaHeaders(const std::filesystem::path &folder) {
  std::error_code ignored;
  return exists(folder / "crt/host_defines.h", ignored);
}

bool hasCcclHeaders(const std::filesystem::path &folder) {
  std::error_code ignored;
  return exists(folder / "cub/version.cuh", ignored) ||
         exists(folder / "thrust/version.h", ignored) ||
         exists(folder / "cuda/std/version", ignored);
}

std::filesystem::path findCudaHeaders() {
  for (const std::filesystem::path &root : listToolkitRoots())
    for (const char *folder : {"include", "targets/x86_64-linux/include"})
      if (hasCudaHeaders(root / folder))
        return root / folder;
  return {};
}

std::filesystem::path findNvcc() {
  std::error_code ignored;
  for (const std::filesystem::path &root : listToolkitRoots())
    if (exists(root / "bin/nvcc", ignored))
      return root / "bin/nvcc";
  return {};
}

std::filesystem::path findLibdevice(const std::filesystem::path &headers) {
  std::error_code ignored;
  // NVIDIA's two layouts, and Debian's.
  for (const char *folder : {"../nvvm", "../../../nvvm", "../lib/nvidia-cuda-toolkit"})
    if (std::filesystem::path file = headers / folder / "libdevice/libdevice.10.bc";
        exists(file, ignored))
      return file;
  return {};
}

} // namespace streamexecutor::kit
