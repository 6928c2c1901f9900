/// \file
/// Gives each lane its own copy of the local arrays that did not become registers.
///
/// The copies are interleaved, element by element, so that lanes with the same index make one whole
/// load. An array whose address goes elsewhere, as to a function that is not inlined, must keep its
/// layout, and its copies follow one another.
///
///     a[i]            pointer(Private) + (32 * i + lane) * sizeof a[i]
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// Gives the bytes that one vector needs.
std::uint64_t placePrivateMemory(Function &function);

} // namespace streamexecutor::compiler
