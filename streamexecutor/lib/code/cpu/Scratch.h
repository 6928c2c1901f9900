/// \file
/// The memory in which generated code keeps a block: shared memory, local arrays and frames.
#pragma once

#include "compiler/CpuAbi.h"

#include <cstddef>
#include <optional>

namespace streamexecutor::detail {

struct Scratch {
  std::byte *shared;
  std::byte *privates;
  std::byte *frames;
};

/// It belongs to the calling thread, until that asks again. Nothing if there is no room.
std::optional<Scratch> getScratch(std::uint64_t staticSharedBytes, std::uint64_t dynamicSharedBytes,
                                  std::uint64_t privateBytes, std::uint64_t frameBytes) noexcept;

} // namespace streamexecutor::detail
