#pragma once

#include "host/runtime/Limits.h"

#include <streamexecutor/Error.h>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace streamexecutor::host {

/// One step of a stream or graph. Commands are built end to end in storage that their queue owns.
class Command {
public:
  Command() = default;
  Command(const Command &) = delete;
  Command &operator=(const Command &) = delete;
  virtual ~Command() = default;

  /// Several streams may run one command of a graph at once.
  virtual Error run() const = 0;
  /// Takes the place of `run` on a stream that has failed.
  virtual void skip() const {}
  /// Whether a thread that waits for the stream should run it: it is self-contained, and brief.
  virtual bool suitsWaiter() const noexcept { return false; }

  /// The bytes past its own end that a command's constructor writes, given its arguments.
  template <typename... Arguments>
  static constexpr std::size_t getTrailingBytes(const Arguments &...) noexcept {
    return 0;
  }

  /// The room that a `T` with these arguments takes.
  template <typename T, typename... Arguments>
  static std::size_t measure(const Arguments &...arguments) noexcept {
    return alignUp(sizeof(T) + T::getTrailingBytes(arguments...), cacheLineBytes);
  }

  /// `place` starts a cache line, and has the `bytes` that `measure` gave.
  template <typename T, typename... Arguments>
  static void build(std::byte *place, std::size_t bytes, Arguments &&...arguments) noexcept {
    Command *command = new (place) T(std::forward<Arguments>(arguments)...);
    command->bytes_ = static_cast<std::uint32_t>(bytes);
  }

  static Command &at(std::byte *place) noexcept {
    return *std::launder(reinterpret_cast<Command *>(place));
  }

  std::size_t getBytes() const noexcept { return bytes_; }

private:
  std::uint32_t bytes_ = 0;
};

} // namespace streamexecutor::host
