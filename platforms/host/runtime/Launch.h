#pragma once

#include "host/runtime/Command.h"
#include "host/runtime/Kernel.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace streamexecutor::host {

/// A launch, followed by its own copy of the arguments: their addresses, sizes, kinds and bytes.
class LaunchCommand final : public Command {
public:
  static std::size_t getTrailingBytes(const SeLaunch &launch) noexcept {
    std::size_t end = getValuesOffset(launch.argumentCount);
    for (std::uint32_t i = 0; i < launch.argumentCount; ++i)
      if (launch.kinds[i] != SE_ARGUMENT_SHARED)
        end = placeValue(end, launch.sizes[i]) + launch.sizes[i];
    return end - sizeof(LaunchCommand);
  }

  explicit LaunchCommand(const SeLaunch &launch) noexcept
      : count_(launch.argumentCount),
        isSelfContained_((launch.flags & SE_LAUNCH_SELF_CONTAINED) != 0),
        kernel_(plugin::getLaunchedKernel<Kernel>(launch)), block_(std::to_array(launch.block)),
        grid_(std::to_array(launch.grid)) {
    auto *addresses = reinterpret_cast<const void **>(this + 1);
    auto *sizes = reinterpret_cast<std::uint64_t *>(addresses + count_);
    auto *kinds = reinterpret_cast<std::uint8_t *>(sizes + count_);
    std::size_t end = getValuesOffset(count_);
    for (std::uint32_t i = 0, count = count_; i < count; ++i) {
      const std::uint64_t size = sizes[i] = launch.sizes[i];
      const std::uint8_t kind = kinds[i] = launch.kinds[i];
      addresses[i] = nullptr;
      if (kind == SE_ARGUMENT_SHARED)
        continue;
      const std::size_t offset = placeValue(end, size);
      std::byte *value = reinterpret_cast<std::byte *>(this) + offset;
      addresses[i] = value;
      end = offset + size;
      if (kind == SE_ARGUMENT_MEMORY)
        copyPointer(value, launch.addresses[i], launch.offsets[i]);
      else
        copyValue(value, launch.addresses[i], size);
    }
  }

  Error run() const override {
    SeHostCall call;
    call.size = SE_HOST_CALL_SIZE;
    call.argumentCount = count_;
    call.addresses = reinterpret_cast<const void *const *>(this + 1);
    call.sizes = reinterpret_cast<const std::uint64_t *>(call.addresses + count_);
    call.kinds = reinterpret_cast<const std::uint8_t *>(call.sizes + count_);
    std::memcpy(call.block, block_.data(), sizeof(call.block));
    std::memcpy(call.grid, grid_.data(), sizeof(call.grid));
    return kernel_.run(call, countBlocks(), isSelfContained_);
  }

  bool suitsWaiter() const noexcept override {
    return isSelfContained_ &&
           kernel_.isBriefNow(std::uint64_t{block_[0]} * block_[1] * block_[2], countBlocks());
  }

private:
  std::uint64_t countBlocks() const noexcept {
    return std::uint64_t{grid_[0]} * grid_[1] * grid_[2];
  }

  static std::size_t getValuesOffset(std::size_t count) noexcept {
    return sizeof(LaunchCommand) + count * (sizeof(void *) + sizeof(std::uint64_t) + 1);
  }

  /// Aligns to the largest power of two, up to a cache line, that divides `size`.
  static std::size_t placeValue(std::size_t offset, std::size_t size) noexcept {
    const std::size_t bits = size | cacheLineBytes;
    return alignUp(offset, bits & -bits);
  }

  static void copyPointer(std::byte *to, const void *handle, std::uint64_t offset) noexcept {
    std::uintptr_t pointer;
    std::memcpy(&pointer, handle, sizeof(pointer));
    pointer += offset;
    std::memcpy(to, &pointer, sizeof(pointer));
  }

  /// The usual sizes need no call.
  static void copyValue(std::byte *to, const void *from, std::size_t size) noexcept {
    if (size == 4)
      std::memcpy(to, from, 4);
    else if (size == 8)
      std::memcpy(to, from, 8);
    else
      std::memcpy(to, from, size);
  }

  std::uint32_t count_ : 31;
  bool isSelfContained_ : 1;
  Kernel &kernel_;
  std::array<std::uint32_t, 3> block_;
  std::array<std::uint32_t, 3> grid_;
};

} // namespace streamexecutor::host
