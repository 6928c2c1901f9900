/// \file
/// Puts a vector for each field of a struct into the order that memory has.
///
/// Code often does the same to each field, as in `p[i].x += t * v[i].x`, and so for `y` and `z`.
/// That is done once, in memory's order, so the fields are never taken apart and put together:
///
///     interleave(fma(t, x of V, x of P), fma(t, y of V, y of P), ...)      fma(t, V, P)
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// As one shuffle by `order` of all the `fields`, joined. Where that has -1, any value may result.
Value *emitInterleaved(Builder &ir, ArrayRef<Value *> fields, ArrayRef<int> order);

} // namespace streamexecutor::compiler
