/// \file
/// Finds how much static shared memory each kernel uses.
///
/// `__shared__` variables are thread-local ones here. Each function and variable is compiled into a
/// section of its own, so the relocations between sections show which of them a kernel can reach.
#pragma once

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::host {

/// The alignment of the references that stand for `extern __shared__` arrays. It tells them from
/// the source's own variables of that size.
inline constexpr std::size_t dynamicSharedReferenceAlignment = 256;

/// Puts each kernel's bytes in its `flags`. `objects` are the relocatable ELF files of one module.
/// What a kernel reaches only through a function pointer that it is given is not counted.
void measureSharedMemory(std::span<const std::string> objects, std::span<kit::Symbol> kernels);

} // namespace streamexecutor::host
