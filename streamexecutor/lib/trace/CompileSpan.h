#pragma once

#include "platform/DeviceImpl.h"

#include <chrono>
#include <string_view>

namespace streamexecutor::detail {

/// Counts, logs and traces one compile or link that began at `start` and has just ended.
void reportCompile(DeviceImpl &device, std::string_view name, bool cacheHit,
                   std::chrono::steady_clock::time_point start) noexcept;

} // namespace streamexecutor::detail
