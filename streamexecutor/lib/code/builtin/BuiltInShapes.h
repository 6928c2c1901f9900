/// \file
/// A program's built-in code for particular block shapes. Each shape's is loaded when first needed.
#pragma once

#include "code/builtin/Parts.h"
#include "code/cpu/ShapeSource.h"
#include "driver/DriverDevice.h"

namespace streamexecutor::detail {

class BuiltInShapes final : public ShapeSource {
public:
  /// Copies the parts whose names are `prefix` and a shape, since they may be in a library that is
  /// unloaded before its kernels are dropped.
  BuiltInShapes(const DriverDevice &device, const BuiltInParts &parts, std::string_view prefix);

  bool waits() const override { return true; }
  std::shared_ptr<const kit::SharedObject> build(const kit::Symbol &kernel,
                                                 BlockShape shape) const noexcept override;

private:
  struct Code {
    std::string bytes;
    std::shared_ptr<const kit::SharedObject> object;
  };

  std::shared_ptr<const kit::SharedObject> load(BlockShape shape) const;

  const DriverDevice &device_;
  mutable Mutex mutex_;
  mutable std::map<std::string, Code> shapes_ SE_GUARDED_BY(mutex_); ///< By "X,Y,Z".
};

} // namespace streamexecutor::detail
