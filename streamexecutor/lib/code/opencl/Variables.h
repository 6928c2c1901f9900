#pragma once

#include "code/opencl/Manifest.h"
#include "driver/DriverDevice.h"

namespace streamexecutor::detail {

/// The device memory of a module's variables. OpenCL 1.2 has none that a kernel can write.
class Variables {
public:
  explicit Variables(const DriverDevice &device) noexcept : device_(device) {}
  Variables(const Variables &) = delete;
  ~Variables();

  /// Allocates them, and waits until they have their first values.
  Error create(std::span<const Manifest::Variable> variables);
  SeMemory *get(std::size_t index) const noexcept { return memory_[index]; }

private:
  Error queueValue(SeStream *stream, SeMemory *memory, const Manifest::Variable &variable,
                   std::string_view zeros) const noexcept;

  const DriverDevice &device_;
  std::vector<SeMemory *> memory_;
};

} // namespace streamexecutor::detail
