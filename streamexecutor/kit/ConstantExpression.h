/// \file
/// Integer arithmetic on tokens, as #if does it.
#pragma once

#include <streamexecutor/kit/detail/Token.h>

#include <optional>

namespace streamexecutor::kit {

/// The value of an expression of integer literals and operators, in 64 bits. Empty if it holds
/// anything else, is malformed or divides by zero.
std::optional<std::int64_t> evaluateConstant(Tokens tokens);

} // namespace streamexecutor::kit
