/// \file
/// `se-compile --embed`: from a .cu file to a header with its kernels' types, and a .cpp file with
/// their code for each platform. docs/building-kernels.md is its manual.
#pragma once

#include "compiler/embed/Request.h"

namespace streamexecutor::compiler::embed {

/// It writes nothing unless every platform's code was made.
llvm::Error run(const Request &request);

} // namespace streamexecutor::compiler::embed
