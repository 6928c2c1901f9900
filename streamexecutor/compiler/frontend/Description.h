/// \file
/// A source's interface as text.
#pragma once

#include "compiler/frontend/Interface.h"

namespace streamexecutor::compiler {

/// JSON, with the layout of every struct that the interface's types lead to.
std::string describe(const Interface &interface, llvm::ArrayRef<std::string> includedFiles);

/// A line for each measurement, with its offset and its size.
std::string describeMeasurements(const Interface &interface);

} // namespace streamexecutor::compiler
