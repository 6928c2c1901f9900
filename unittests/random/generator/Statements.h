/// \file
/// Statements go to the end of Context::function. A `write` function that gives a bool, here and in
/// the other headers, writes nothing and gives false where its statement is not allowed.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

/// Makes some kinds of statement common in this kernel, and leaves others out.
void pickStatementWeights(Context &c);

void writeStatement(Context &c);
/// A few statements, while the function's budget lasts.
void writeStatements(Context &c);
/// Fills the scope that was just opened, and closes it.
void writeBody(Context &c, const std::string &trailer = "");

/// Folds numbers of any type into the thread's hash, `h`.
void fold(Context &c, const std::vector<std::string> &values);
/// Folds what the innermost scope has declared and can change.
void foldScope(Context &c);
/// Declares a variable with this value, and gives its name.
std::string declare(Context &c, Type type, Level level, const std::string &value);

} // namespace streamexecutor::random
