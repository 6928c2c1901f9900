/// \file
/// The headers that are built into the compiler.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace streamexecutor::compiler {

/// How the prelude is read, and with it the standard headers.
enum class Prelude {
  Precompiled, ///< As BuiltIn, from the file that precompilePrelude wrote.
  BuiltIn,     ///< With stand-ins for the few standard headers that kernels usually include.
  System,      ///< With the machine's own C and C++ headers, and the toolkit's if it has one.
  Toolkit,     ///< Not ours, but the toolkit's declarations of what a GPU has.
};

inline bool usesSystemHeaders(Prelude prelude) { return prelude >= Prelude::System; }

/// Where they appear to be.
inline constexpr llvm::StringRef builtInFolder = "/<se-compile>";
/// Clang's own headers for CUDA, which only Prelude::Toolkit reads.
inline constexpr llvm::StringRef wrapperFolder = "/<se-compile>/clang";

/// The real files, and the built-in ones over them. `mainFile` exists, but its text is not there.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
createFileSystem(Prelude prelude, llvm::StringRef toolkit, llvm::StringRef mainFile);

/// Whether the system's headers might do better for an #include of `name`.
bool isStandIn(llvm::StringRef name);

} // namespace streamexecutor::compiler
