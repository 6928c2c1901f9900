/// \file
/// The `__device__` functions of a kernel, and calls to them.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

/// Starts Context::function afresh with what every function has, leaving its body open.
void openFunction(Context &c, const std::string &header);
/// Allows barriers and warp operations in the function that was just opened.
void makeCollective(Context &c);
/// Spends the function's budget, and folds its variables.
void writeFunctionBody(Context &c);
/// Moves the function to the kernel's text.
void closeFunction(Context &c);

/// Each may call the earlier ones.
void defineHelpers(Context &c);

/// Empty if no function can be called here.
std::string makePureCall(Context &c, Type type);
bool writeCall(Context &c);
bool writeCallTo(Context &c, const Helper &helper);

} // namespace streamexecutor::random
