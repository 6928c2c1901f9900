/// \file
/// One run of nvJitLink.
#pragma once

#include "cuda/compiler/Toolkit.h"

#include <span>

namespace streamexecutor::cuda {

/// Links relocatable cubins into one that loads. It loads nvJitLink if need be. CompileFailed has
/// the log, which names undefined and duplicate symbols.
Expected<std::string> runJitLink(const Toolkit &toolkit, std::span<const std::string> cubins,
                                 unsigned architecture);

} // namespace streamexecutor::cuda
