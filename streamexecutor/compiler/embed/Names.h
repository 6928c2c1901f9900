/// \file
/// Names the members of the generated struct. Each takes the shortest of these that is its own:
///
///     step        sim_step        sim_step_float_int
#pragma once

#include "compiler/Unit.h"
#include "compiler/embed/Request.h"

namespace streamexecutor::compiler::embed {

inline constexpr llvm::StringRef structName = "Kernels";

/// Whether C++20 takes it as a name.
bool isIdentifier(llvm::StringRef text);
/// "my-file" gives my_file, and "new" gives new_.
std::string toIdentifier(llvm::StringRef text);

/// Gives the unit's declarations and the symbols of its bundle the same names.
llvm::Error nameMembers(llvm::ArrayRef<Alias> aliases, Unit &unit);

} // namespace streamexecutor::compiler::embed
