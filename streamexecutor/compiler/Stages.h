/// \file
/// The points at which --print-after shows the IR.
#pragma once

#include "compiler/Options.h"

#include <llvm/Support/raw_ostream.h>

namespace streamexecutor::compiler {

inline constexpr llvm::StringRef stageNames[] = {"frontend", "arithmetic", "inline",    "optimize",
                                                 "prepare",  "shape",      "vectorize", "barriers",
                                                 "entry",    "final"};

/// `code` is a module or a function.
template <typename Code> void endStage(const Options &options, llvm::StringRef stage, Code &code) {
  if (llvm::is_contained(options.printAfter, stage))
    llvm::outs() << "; After " << stage << '\n' << code << '\n';
}

} // namespace streamexecutor::compiler
