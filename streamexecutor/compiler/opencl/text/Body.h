/// \file
/// Writes the body of a function: its variables, and then its blocks, joined by gotos. A loop is a
/// `for` statement, since drivers give those the treatment that they give to hand-written loops.
///
/// A phi has a second variable, which each branch to its block sets. Without it, phis that swap
/// their values would overwrite each other.
///
///     b1: %i = phi [0, %b0], [%next, %b1]         i_in = 0;
///         ...                                     for (;;) { i = i_in; ...
///         br %more, %b1, %b2                        i_in = next; if (!more) goto b2; }
#pragma once

#include "compiler/passes/Refusals.h"

namespace streamexecutor::compiler::opencl {

/// How the text refers to parameters, variables and arrays.
using Names = DenseMap<const Value *, std::string>;

/// Only a kernel may declare them. It adds their names.
std::string declareSharedArrays(Function &function, Names &names);

/// `names` has those of the function's parameters and of the module's variables.
std::string writeBody(Function &function, Names names, Refusals &refusals,
                      StringRef loopHead = "for (;;)");

/// What the function's own arrays take for each thread.
std::uint64_t countPrivateBytes(Function &function);

/// The kernel's parameter for `extern __shared__`.
inline constexpr StringRef dynamicSharedName = "se_dynamic_shared";

} // namespace streamexecutor::compiler::opencl
