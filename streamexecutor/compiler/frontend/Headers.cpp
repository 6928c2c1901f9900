#include "compiler/frontend/Headers.h"

#include "compiler/device/Aliases.h"

#include <streamexecutor/kit/detail/CudaToolkit.h>

#include <llvm/Support/MemoryBuffer.h>

namespace streamexecutor::compiler {
namespace {

constexpr Header deviceHeaders[] = {
#include "DeviceHeaders.inc"
};

constexpr Header cudaWrappers[] = {
#include "CudaWrappers.inc"
    {"texture_fetch_functions.h", ""}, // Clang includes it, and CUDA 13 has dropped it.
};

/// What the toolkit's libraries include of its compiler's headers. The prelude has the same.
constexpr llvm::StringRef toolkitInternals[] = {
    "crt/common_functions.h",   "crt/device_functions.h",   "crt/host_config.h",
    "crt/host_defines.h",       "crt/math_functions.h",     "cuda_device_runtime_api.h",
    "host_defines.h",           "sm_20_atomic_functions.h", "sm_20_intrinsics.h",
    "sm_30_intrinsics.h",       "sm_32_atomic_functions.h", "sm_32_intrinsics.h",
    "sm_35_atomic_functions.h", "sm_35_intrinsics.h",       "sm_60_atomic_functions.h",
    "sm_61_intrinsics.h"};

constexpr llvm::StringRef standIns[] = {"cfloat",  "climits", "cmath",    "cstddef",
                                        "cstdint", "cstdio",  "cstdlib",  "cstring",
                                        "math.h",  "stdio.h", "stdlib.h", "string.h"};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
createFileSystem(Prelude prelude, llvm::StringRef toolkit, llvm::StringRef mainFile) {
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto addAt = [&](llvm::StringRef folder, llvm::StringRef name, llvm::StringRef text) {
    llvm::SmallString<0> path(folder);
    llvm::sys::fs::make_absolute(path);
    files->addFile(path + "/" + name, 0, llvm::MemoryBuffer::getMemBuffer(text));
  };
  const auto add = [&](llvm::StringRef name, llvm::StringRef text) {
    addAt(builtInFolder, name, text);
  };
  const bool hasToolkit = usesSystemHeaders(prelude) && !toolkit.empty();
  // The toolkit's headers include each other by quotes, which looks in their own folder first.
  llvm::SmallVector<llvm::StringRef> folders{builtInFolder};
  for (const llvm::StringRef folder : {toolkit, {"/usr/local/include"}, {"/usr/include"}})
    if (usesSystemHeaders(prelude) && !folder.empty() && kit::hasCudaHeaders(folder.str()))
      folders.push_back(folder);
  const auto replace = [&](llvm::StringRef name, llvm::StringRef text) {
    for (const llvm::StringRef folder : folders)
      addAt(folder, name, text);
  };
  if (mainFile.consume_front(builtInFolder))
    add(mainFile.drop_front(), "");
  for (const Header &header : deviceHeaders)
    add(header.name, header.text);
  if (prelude == Prelude::Toolkit) {
    for (const Header &header : cudaWrappers)
      addAt(wrapperFolder, header.name, header.text);
    add("streamexecutor/DeviceCode.h", "");
    // Otherwise the wrapper would find a project's own file of this name.
    if (auto own = llvm::MemoryBuffer::getFile(toolkit + "/cuda.h"))
      files->addFile(wrapperFolder + "/cuda.h", 0, std::move(*own));
  } else {
    for (const char *name : {"assert.h", "cassert"})
      add(name, "#include <Assert.cuh>\n");
    for (const Header &header : toolkitHeaders)
      if (!hasToolkit || header.text != runtimeTypes)
        replace(header.name, header.text);
    replace("mma.h", "#include <TensorCores.cuh>\n");
    for (const llvm::StringRef name : toolkitInternals)
      replace(name, "#include <ToolkitMacros.cuh>\n");
  }
  if (!usesSystemHeaders(prelude))
    for (const llvm::StringRef name : standIns)
      add(name, "#include <StandardNames.cuh>\n");

  const auto all =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  all->pushOverlay(files);
  return all;
}

bool isStandIn(llvm::StringRef name) { return llvm::is_contained(standIns, name); }

} // namespace streamexecutor::compiler
