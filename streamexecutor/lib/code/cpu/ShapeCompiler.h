/// \file
/// Makes the code for one block shape from a module's bitcode, or finds it in the cache.
#pragma once

#include "code/cache/DiskCache.h"
#include "code/toolchain/SeCompile.h"

#include <streamexecutor/kit/detail/SharedObject.h>

#include <array>
#include <functional>

namespace streamexecutor::detail {

using BlockShape = std::array<std::uint32_t, 3>;

class ShapeCompiler {
public:
  /// It reads the environment now, so that other threads need not. It gives null if no such code
  /// is to be made: SE_HOST_SHAPES is 0, or there is no se-compile.
  static Expected<std::shared_ptr<const ShapeCompiler>> create(const DriverDevice &device,
                                                               std::string bitcode);

  ShapeCompiler(const DriverDevice &device, SeCompile compiler, std::string bitcode, bool waits);

  /// Whether SE_HOST_SHAPES is `wait`: a shape's first launch then waits for its code.
  bool waits() const { return waits_; }

  /// Null if it fails, since the code for any shape still serves.
  std::unique_ptr<kit::SharedObject> build(const kit::Symbol &kernel,
                                           BlockShape shape) const noexcept;

private:
  Expected<std::unique_ptr<kit::SharedObject>> findOrCompile(const kit::Symbol &kernel,
                                                             BlockShape shape) const;

  const DriverDevice &device_;
  const SeCompile compiler_;
  const std::string bitcode_;
  const DiskCache cache_ = DiskCache::fromEnvironment();
  const bool waits_;
};

/// Jobs run one at a time, on a thread that ends when there is none. Exit does not wait for them.
void runInBackground(std::function<void()> job);

} // namespace streamexecutor::detail
