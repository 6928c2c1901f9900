/// \file
/// The parts of CUDA C++ that a header cannot give to an ordinary compiler.
#pragma once

#include <streamexecutor/kit/detail/Token.h>

#include <streamexecutor/Error.h>

#include <string>

namespace streamexecutor::host {

/// Fails, naming the construct and its line, if the preprocessed source has one that a CPU cannot
/// run, or that would give a wrong result when run a thread at a time.
Error checkSupported(kit::Tokens tokens);

/// Makes `extern __shared__` arrays, `__noinline__` and the usual index sum into what the prelude
/// provides. Lines keep their numbers, and comments and strings are left alone.
std::string rewriteForHost(std::string_view text);

} // namespace streamexecutor::host
