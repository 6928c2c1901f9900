/// \file
/// Has nvcc build the source into a fatbin.
#pragma once

#include "compiler/embed/Platforms.h"

namespace streamexecutor::compiler::embed {

/// Gives the packed bundle for CUDA. Its `extra` has the files that nvcc read, for a rule of
/// Make's. `reading` supplies the signatures, and nvcc must find the same layouts as `declarations`
/// has.
llvm::Expected<std::string> buildFatbin(const Request &request, const Reading &reading,
                                        const Declarations &declarations);

} // namespace streamexecutor::compiler::embed
