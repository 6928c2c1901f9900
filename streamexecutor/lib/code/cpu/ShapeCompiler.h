/// \file
/// Makes the code for one block shape from a module's bitcode, or finds it in the cache.
#pragma once

#include "code/cache/DiskCache.h"
#include "code/cpu/ShapeSource.h"
#include "code/toolchain/SeCompile.h"

#include <functional>

namespace streamexecutor::detail {

class ShapeCompiler final : public ShapeSource {
public:
  /// It reads the environment now, so that other threads need not. It gives null if no such code
  /// is to be made: SE_HOST_SHAPES is 0, or there is no se-compile.
  static Expected<std::shared_ptr<const ShapeSource>> create(const DriverDevice &device,
                                                             std::string bitcode);

  ShapeCompiler(const DriverDevice &device, SeCompile compiler, std::string bitcode, bool waits);

  bool waits() const override { return waits_; }
  std::shared_ptr<const kit::SharedObject> build(const kit::Symbol &kernel,
                                                 BlockShape shape) const noexcept override;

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
