#pragma once

#include "memory/CopyPlan.h"
#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

/// Queues a copy that is not empty.
Error queueCopy(StreamImpl &stream, const CopyPlan &plan);
/// Queues an upload of plain host memory, which has been read when this returns.
Error uploadNow(StreamImpl &stream, const CopyPlan &plan);
/// Waits for the work that names the plan's device memory, and then copies.
Error copySynchronously(const MemoryDevice &device, const CopyPlan &plan);
/// Adds to the devices' totals, and tells their reporter.
void countTransfer(const TransferNote &note) noexcept;

/// Sets `bytes` bytes, from `offset` in the block, to copies of `value`.
Error queueFill(StreamImpl &stream, Allocation &memory, std::size_t offset, std::size_t bytes,
                std::span<const std::byte> value);

} // namespace streamexecutor::detail
