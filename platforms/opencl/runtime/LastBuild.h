/// \file
/// The core loads a module as soon as it has had it compiled. A driver whose binary is not yet
/// machine code would then assemble it a second time, so the program is kept in between.
#pragma once

#include "opencl/compiler/Program.h"

namespace streamexecutor::opencl {

class LastBuild {
public:
  /// It replaces any that was not taken.
  void keep(std::string binary, Program program) {
    const std::lock_guard lock(mutex_);
    binary_ = std::move(binary);
    program_ = std::move(program);
  }

  /// Empty unless the kept program has this binary.
  std::optional<Program> take(std::string_view binary) {
    const std::lock_guard lock(mutex_);
    if (binary != binary_)
      return std::nullopt;
    binary_ = {};
    return std::exchange(program_, std::nullopt);
  }

private:
  std::mutex mutex_;
  std::string binary_;
  std::optional<Program> program_;
};

} // namespace streamexecutor::opencl
