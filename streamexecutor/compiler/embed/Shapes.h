/// \file
/// Guesses the block shapes that kernels will be launched with. Code for one shape is several times
/// as fast as code for any, and a program that has its kernels built in cannot make it later.
#pragma once

#include "compiler/Options.h"
#include "compiler/passes/Ir.h"

#include <streamexecutor/kit/CodeBundle.h>

#include <map>

namespace streamexecutor::compiler::embed {

/// For each shape, the symbols of the kernels that get code for it. `prepared` is a CPU module's
/// bitcode. If the user has `listed` shapes, they take the place of the guesses.
std::map<BlockShape, std::vector<std::string>>
chooseShapes(Module &prepared, ArrayRef<kit::Symbol> kernels, ArrayRef<BlockShape> listed);

} // namespace streamexecutor::compiler::embed
