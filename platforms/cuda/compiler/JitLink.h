/// \file
/// One run of nvJitLink.
#pragma once

#include "cuda/compiler/Toolkit.h"

#include <streamexecutor/kit/CodeBundle.h>

#include <span>

namespace streamexecutor::cuda {

/// Links relocatable cubins and se-compile's PTX into a cubin that loads. It loads nvJitLink if
/// need be. CompileFailed has the log, which names undefined and duplicate symbols.
Expected<std::string> runJitLink(const Toolkit &toolkit, std::span<const kit::CodeBundle> objects,
                                 unsigned architecture);

} // namespace streamexecutor::cuda
