/// \file
/// Copies and fills. Large ones use all cores.
#pragma once

#include "host/runtime/Command.h"

#include <streamexecutor/plugin/Abi.h>

#include <array>

namespace streamexecutor::host {

class CopyCommand final : public Command {
public:
  CopyCommand(const void *source, void *destination, std::uint64_t bytes) noexcept;
  explicit CopyCommand(const SeCopy &copy) noexcept;
  Error run() const override;
  bool suitsWaiter() const noexcept override;

private:
  /// Copies a range of the bytes, counted as if the rows lay end to end.
  void copyRange(std::uint64_t begin, std::uint64_t end) const noexcept;

  const std::byte *source_;
  std::byte *destination_;
  std::uint64_t rowBytes_;
  std::uint64_t rows_ = 1;
  std::uint64_t slices_ = 1;
  std::uint64_t sourceRowPitch_ = 0;
  std::uint64_t sourceSlicePitch_ = 0;
  std::uint64_t destinationRowPitch_ = 0;
  std::uint64_t destinationSlicePitch_ = 0;
};

class FillCommand final : public Command {
public:
  explicit FillCommand(const SeFill &fill) noexcept;
  Error run() const override;
  bool suitsWaiter() const noexcept override;

private:
  void fillRange(std::uint64_t begin, std::uint64_t end) const noexcept;

  std::byte *destination_;
  std::uint64_t bytes_;
  /// The pattern, repeated.
  std::array<std::byte, maxFillPatternBytes> tile_;
};

} // namespace streamexecutor::host
