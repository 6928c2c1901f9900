/// \file
/// Has nvcc build the source into a fatbin.
#pragma once

#include "compiler/embed/Platforms.h"

namespace streamexecutor::compiler::embed {

/// Gives the packed bundle for CUDA, whose `extra` has a line for each file that nvcc read.
/// `reading` supplies the signatures, and nvcc must find the same layouts as `declarations` has.
llvm::Expected<std::string> buildFatbin(const Request &request, const Reading &reading,
                                        const Declarations &declarations);

} // namespace streamexecutor::compiler::embed
