/// \file
/// The files that --embed writes.
#pragma once

#include "compiler/embed/Platforms.h"

namespace streamexecutor::compiler::embed {

/// The struct of kernels, and its `load`.
std::string writeHeader(const Request &request, const Declarations &declarations);

/// C++ that compiles only if the user's types are laid out as on the device.
std::string writeLayoutChecks(const Declarations &declarations);

/// Defines the bytes that the header declares.
std::string writeCode(const Request &request, const Parts &parts);

/// A rule for Make.
std::string writeDependencies(const Request &request, llvm::ArrayRef<std::string> filesRead);

/// Makes the folder if need be, and replaces the file in one step.
llvm::Error writeFile(const std::filesystem::path &path, llvm::StringRef content);

} // namespace streamexecutor::compiler::embed
