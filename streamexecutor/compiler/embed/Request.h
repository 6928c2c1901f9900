/// \file
/// The command line of `se-compile --embed`.
#pragma once

#include "compiler/Options.h"

#include <streamexecutor/kit/detail/NvccOptions.h>

#include <filesystem>

namespace streamexecutor::compiler::embed {

/// A name that the user gives to a kernel or a variable.
struct Alias {
  std::string name;
  std::string sourceName;
};

struct Request {
  std::filesystem::path source;
  std::filesystem::path output; ///< The .cpp file.
  std::string dependencyFile;   ///< Empty for none.
  bool wantsEmptyRules = false; ///< For each header, so that Make goes on if one is gone.
  std::string outerNamespace = "kernels";
  std::vector<std::string> platforms{"host", "opencl", "cuda"};
  std::vector<Alias> aliases;
  std::vector<BlockShape> blocks;
  std::string nvcc; ///< Empty if there is none.
  std::vector<std::string> onlyForNvcc;
  std::vector<std::string> forEveryTarget; ///< In se-compile's own spelling.
  std::vector<kit::NvccOption> options;    ///< They point into the command line.
  std::uint64_t hash = 0;                  ///< Of the source's path and the command line.

  bool wants(llvm::StringRef platform) const { return llvm::is_contained(platforms, platform); }
  std::filesystem::path getHeader() const {
    return std::filesystem::path(output).replace_extension(".h");
  }
};

llvm::Expected<Request> parseRequest(llvm::ArrayRef<const char *> commandLine);

} // namespace streamexecutor::compiler::embed
