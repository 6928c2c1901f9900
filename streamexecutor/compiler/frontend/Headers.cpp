#include "compiler/frontend/Headers.h"

#include "compiler/device/Aliases.h"

#include <llvm/Support/MemoryBuffer.h>

namespace streamexecutor::compiler {
namespace {

constexpr Header deviceHeaders[] = {
#include "DeviceHeaders.inc"
    {"assert.h", "#include <Assert.cuh>\n"},
    {"cassert", "#include <Assert.cuh>\n"},
};

constexpr llvm::StringRef standIns[] = {"cfloat",  "climits", "cmath",    "cstddef",
                                        "cstdint", "cstdio",  "cstdlib",  "cstring",
                                        "math.h",  "stdio.h", "stdlib.h", "string.h"};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createFileSystem(bool hasStandIns,
                                                                 llvm::StringRef mainFile) {
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto add = [&](llvm::StringRef name, llvm::StringRef text) {
    files->addFile(builtInFolder + "/" + name, 0, llvm::MemoryBuffer::getMemBuffer(text));
  };
  if (mainFile.consume_front(builtInFolder))
    add(mainFile.drop_front(), "");
  for (const Header &header : deviceHeaders)
    add(header.name, header.text);
  for (const Header &header : toolkitHeaders)
    add(header.name, header.text);
  if (hasStandIns)
    for (const llvm::StringRef name : standIns)
      add(name, "#include <StandardNames.cuh>\n");

  const auto all =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  all->pushOverlay(files);
  return all;
}

bool isStandIn(llvm::StringRef name) { return llvm::is_contained(standIns, name); }

} // namespace streamexecutor::compiler
