/// \file
/// Chooses the code for each launch of a kernel that se-compile made.
///
/// Code for any shape is always there. Once a shape has taken a millisecond, code for it alone is
/// made in the background, and takes over when it is ready. A program's built-in kernels have
/// theirs from the first launch.
#pragma once

#include "code/cpu/Race.h"
#include "code/cpu/ShapeSource.h"

namespace streamexecutor::detail {

class GeneratedKernel : public std::enable_shared_from_this<GeneratedKernel> {
public:
  /// `source` may be null. A job in the background may keep this past its module, but does not
  /// touch `code` or `exports`.
  GeneratedKernel(kit::Symbol symbol, const compiler::KernelCode &code, void *const *exports,
                  std::shared_ptr<const ShapeSource> source)
      : symbol_(std::move(symbol)), code_(code), exports_(exports), source_(std::move(source)) {}

  /// SeHostFunction::invoke.
  SeStatus run(const SeHostCall &call) noexcept;

private:
  struct Shape {
    std::atomic<std::uint64_t> key = 0; ///< Zero while this is free.
    std::atomic<const compiler::KernelCode *> code = nullptr;
    std::atomic<std::int64_t> nanoseconds = 0; ///< Spent in the code for any shape.
    std::atomic<bool> isRequested = false;
    std::mutex building;
    std::shared_ptr<const kit::SharedObject> object;
    Race race;
  };

  Shape *findShape(const SeHostCall &call) noexcept;
  SeStatus runAnyShape(const SeHostCall &call) const noexcept;
  SeStatus runNewShape(const SeHostCall &call, Shape &shape) noexcept;
  void build(Shape &shape, BlockShape block) const noexcept;

  const kit::Symbol symbol_;
  const compiler::KernelCode &code_;
  void *const *const exports_;
  const std::shared_ptr<const ShapeSource> source_;
  std::array<Shape, 16> shapes_; ///< The first that are launched.
};

} // namespace streamexecutor::detail
