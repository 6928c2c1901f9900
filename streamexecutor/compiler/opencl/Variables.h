/// \file
/// Finds a place for each variable of a module, since OpenCL 1.2 has only constant ones.
///
///     a small constant                in `constant` memory, in the text
///     a constant with addresses       a copy in each thread, made when the kernel starts
///     any other                       an allocation, which a kernel gets as a hidden parameter
#pragma once

#include "compiler/passes/Refusals.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::compiler::opencl {

struct Variable {
  const GlobalVariable *global;
  std::string name;  ///< In the text.
  std::string bytes; ///< Its first value, at its full size.
};

struct Variables {
  std::vector<Variable> constants;
  std::vector<Variable> allocations;
};

/// Also gives each of the bundle's globals its place among the allocations, as its `flags`.
Variables placeVariables(Module &module, kit::CodeBundle &bundle, Refusals &refusals);

/// Marks those in `constants`.
inline constexpr StringRef constantAttribute = "se-constant";

} // namespace streamexecutor::compiler::opencl
