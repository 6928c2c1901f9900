#include "queue/Operation.h"

#include "memory/CopyShape.h"
#include "queue/EventRecord.h"
#include "queue/HiddenLaunch.h"
#include "queue/StreamImpl.h"

#include <cstring>

namespace streamexecutor::detail {
namespace {

template <typename... Cases> struct Match : Cases... { using Cases::operator()...; };
template <typename... Cases> Match(Cases...) -> Match<Cases...>;

constexpr std::size_t maxAlignment = 64;

std::size_t alignFor(std::size_t offset, std::size_t size) {
  const std::size_t alignment = std::min(size & -size, maxAlignment);
  return (offset + alignment - 1) & ~(alignment - 1);
}

} // namespace

LaunchOp::LaunchOp(std::shared_ptr<const KernelImpl> launched, const SeLaunch &borrowed)
    : kernel(std::move(launched)), launch(borrowed) {
  const std::size_t count = launch.argumentCount;
  if (count == 0)
    return;
  const std::size_t wordBytes = count * sizeof(std::uint64_t);
  const std::size_t kindsOffset = (launch.lengths ? 4 : 3) * wordBytes;
  const std::size_t arrayBytes = kindsOffset + count;
  std::size_t bytes = arrayBytes;
  for (std::size_t i = 0; i < count; ++i)
    if (launch.kinds[i] == SE_ARGUMENT_VALUE)
      bytes = alignFor(bytes, launch.sizes[i]) + launch.sizes[i];

  std::size_t space = bytes + maxAlignment;
  storage = std::make_shared<std::byte[]>(space);
  void *aligned = storage.get();
  auto *const base = static_cast<std::byte *>(std::align(maxAlignment, bytes, aligned, space));
  auto *const addresses =
      static_cast<const void **>(std::memcpy(base, launch.addresses, wordBytes));
  launch.addresses = addresses;
  launch.sizes =
      static_cast<std::uint64_t *>(std::memcpy(base + wordBytes, launch.sizes, wordBytes));
  auto *const offsets =
      static_cast<std::uint64_t *>(std::memcpy(base + 2 * wordBytes, launch.offsets, wordBytes));
  launch.offsets = offsets;
  for (const std::uint32_t index : kernel->memoryParameters)
    offsets[index] += Allocation::fromHandleAddress(addresses[index])->guardBytes;
  if (launch.lengths)
    launch.lengths =
        static_cast<std::uint64_t *>(std::memcpy(base + 3 * wordBytes, launch.lengths, wordBytes));
  launch.kinds = static_cast<std::uint8_t *>(std::memcpy(base + kindsOffset, launch.kinds, count));
  // A handle's address lies in its allocation, which outlives the operation's use of it.
  for (std::size_t i = 0, at = arrayBytes; i < count; ++i) {
    if (launch.kinds[i] == SE_ARGUMENT_VALUE) {
      at = alignFor(at, launch.sizes[i]);
      addresses[i] = std::memcpy(base + at, addresses[i], launch.sizes[i]);
      at += launch.sizes[i];
    }
  }
}

bool isNeverSkipped(const Operation &operation) noexcept {
  const auto *const wait = std::get_if<WaitOp>(&operation);
  const auto *const task = std::get_if<TaskOp>(&operation);
  return std::holds_alternative<RecordOp>(operation) ||
         (wait && wait->passesError == PassesError::No) ||
         (task && task->kind == TaskOp::Kind::Order);
}

std::string describeLaunch(const KernelImpl &kernel) {
  return fmt::format("launch of '{}'", kernel.name);
}

Error launchFailure(const KernelImpl &kernel, SeStatus status) noexcept {
  return guard([&] { return kernel.device->check(status, describeLaunch(kernel)); });
}

Error issueToPlugin(StreamImpl &stream, const Operation &operation) noexcept {
  const MemoryDevice &device = stream.device;
  SeStream *const queue = stream.getHandle();
  return std::visit(
      Match{[&](const LaunchOp &op) {
              op.kernel->module->users.add(stream);
              if (op.kernel->hidden)
                return launchWithHiddenArguments(stream, *op.kernel, op.launch);
              const SeStatus status = device.api.device.launch(device.handle, queue, &op.launch);
              return status == SE_OK ? Error::success() : launchFailure(*op.kernel, status);
            },
            [&](const CopyOp &op) { return issueCopy(device, queue, op.copy); },
            [&](const FillOp &op) {
              const SeFill fill = op.getFill();
              return device.call("fill", device.api.memory.fill, queue, &fill);
            },
            [&](const RecordOp &op) { return op.record->issueRecord(); },
            [&](const WaitOp &op) { return op.record->issueWait(queue, op.passesError); },
            [&](const TaskOp &) { return make_error("a host task cannot go to a plugin"); },
            [&](const SegmentOp &op) { return op.segment->issue(stream); }},
      operation);
}

std::string describe(const Operation &operation) {
  using Text = std::string;
  return std::visit(Match{[](const LaunchOp &op) { return describeLaunch(*op.kernel); },
                          [](const CopyOp &op) { return Text(getCopyName(op.copy)); },
                          [](const FillOp &) { return Text("fill"); },
                          [](const RecordOp &) { return Text("event"); },
                          [](const WaitOp &) { return Text("wait"); },
                          [](const TaskOp &op) { return Text(op.getName()); },
                          [](const SegmentOp &) { return Text("graph"); }},
                    operation);
}

} // namespace streamexecutor::detail
