/// \file
/// se-compile's command line.
#pragma once

#include <llvm/Support/Error.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace streamexecutor::compiler {

using BlockShape = std::array<unsigned, 3>;

struct Options {
  enum class Action { Compile, Object, Link, Specialize, Describe, Precompile, Help };
  enum class Target { Cpu, OpenCl, Bitcode, Ptx };

  Target target = Target::Cpu;
  Action action = Action::Compile;
  std::vector<std::string> inputs; ///< "-" is the standard input.
  std::string output;              ///< Empty for none.
  std::string name;                ///< What messages call the source.
  std::vector<std::string> clangOptions;
  std::vector<std::string> kernels;
  std::vector<std::string> functions;
  std::vector<std::string> globals;
  std::vector<std::string> measurements; ///< "type" or "type.field.field".
  std::string cpu = "native";
  std::optional<BlockShape> block;
  std::vector<std::string> symbols; ///< The kernels to specialize.
  std::vector<std::string> printAfter;
  /// The folder of the CUDA toolkit's headers, or empty if there is none.
  std::string toolkit;
  std::string libdevice;                ///< That toolkit's math library for GPUs, or empty.
  std::vector<std::string> ccclFolders; ///< The user's own CUB, Thrust and libcu++.
  std::string architecture = "sm_75";   ///< For PTX.
  bool keepsOnlyExports = false;
  bool isBuiltIn = false; ///< The code is for --embed, and the unit needs its Declarations.
  bool explain = false;
  bool hasDoubles = true;
  bool fastMath = false;
  bool checksShared = false;
  unsigned timeLimitSeconds = 10;
  unsigned memoryLimitMiB = 2048;
};

/// Whether the code has the toolkit's device functions, and not those of our library.
inline bool usesToolkitsLibrary(const Options &options) {
  return options.target == Options::Target::Ptx && !options.libdevice.empty();
}

/// A file in share/streamexecutor, beside se-compile's folder.
std::string findDataFile(llvm::StringRef name);

llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> arguments);

/// "X", "X,Y" or "X,Y,Z".
llvm::Expected<BlockShape> parseBlock(llvm::StringRef text);

const char *getUsage();

inline llvm::Error makeError(const llvm::Twine &message) {
  return llvm::createStringError(llvm::inconvertibleErrorCode(), message);
}

} // namespace streamexecutor::compiler
