#pragma once

#include <array>
#include <cinttypes>
#include <cstdio>

namespace streamexecutor::detail {

/// What SE_DEBUG says of an access outside dynamic shared memory. It allocates nothing, since the
/// host leaves a failed kernel by longjmp.
inline std::array<char, 160> describeOverrun(std::int64_t byte, std::uint64_t bytes) noexcept {
  std::array<char, 160> text{};
  std::snprintf(text.data(), text.size(),
                "the kernel reached byte %" PRId64 " of its dynamic shared memory, and was given "
                "%" PRIu64 "%s",
                byte, bytes, bytes == 0 ? "; pass it a SharedDeviceMemory" : "");
  return text;
}

} // namespace streamexecutor::detail
