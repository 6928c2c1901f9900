/// \file
/// Where a module's kernels get their code for one block shape.
#pragma once

#include <streamexecutor/kit/CodeBundle.h>
#include <streamexecutor/kit/detail/SharedObject.h>

#include <array>

namespace streamexecutor::detail {

using BlockShape = std::array<std::uint32_t, 3>;

/// Any thread may call it.
class ShapeSource {
public:
  virtual ~ShapeSource() = default;

  /// Whether a shape's first launch waits for its code.
  virtual bool waits() const = 0;

  /// An object that has the kernel's symbol. Null if there is none, since the code for any shape
  /// still serves.
  virtual std::shared_ptr<const kit::SharedObject> build(const kit::Symbol &kernel,
                                                         BlockShape shape) const noexcept = 0;
};

} // namespace streamexecutor::detail
