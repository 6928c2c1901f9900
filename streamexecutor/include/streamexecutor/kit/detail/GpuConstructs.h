/// \file
/// Finds what only NVIDIA's own compiler takes, such as textures and the toolkit's libraries.
/// Another compiler would only say that a name or a header is missing.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/kit/detail/Token.h>

namespace streamexecutor::kit {

/// Unsupported, with each construct and its line, if the preprocessed source has any. `target` is
/// what cannot run them, such as "the host".
Error checkForGpuConstructs(Tokens tokens, std::string_view target);

/// The same for the first asm statement with instructions, which only se-compile can translate.
Error checkForInlinePtx(Tokens tokens, std::string_view target);

/// The name that a preprocessed #include gives. Empty for any other token.
std::string getIncludedName(const Token &token);

} // namespace streamexecutor::kit
