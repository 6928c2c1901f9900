/// \file
/// The headers that are built into the compiler.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace streamexecutor::compiler {

/// Where they appear to be.
inline constexpr llvm::StringRef builtInFolder = "/<se-compile>";

/// The real files, and the built-in ones over them. `mainFile` exists, but its text is not there.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createFileSystem(bool hasStandIns,
                                                                 llvm::StringRef mainFile);

/// Whether the system's headers might do better for an #include of `name`.
bool isStandIn(llvm::StringRef name);

} // namespace streamexecutor::compiler
