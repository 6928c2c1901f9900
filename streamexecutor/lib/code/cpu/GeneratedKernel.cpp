#include "code/cpu/GeneratedKernel.h"

#include "code/cpu/ShapeCompiler.h"

#include <chrono>

namespace streamexecutor::detail {
namespace {

constexpr std::chrono::nanoseconds worthCompiling = std::chrono::milliseconds(1);

} // namespace

GeneratedKernel::Shape *GeneratedKernel::findShape(const SeHostCall &call) noexcept {
  const std::uint64_t key =
      (std::uint64_t{call.block[2]} << 16 | call.block[1]) << 16 | call.block[0];
  for (Shape &shape : shapes_) {
    std::uint64_t found = shape.key.load(std::memory_order_relaxed);
    if (found == key ||
        (found == 0 && (shape.key.compare_exchange_strong(found, key) || found == key)))
      return &shape;
  }
  return nullptr;
}

SeStatus GeneratedKernel::runAnyShape(const SeHostCall &call) const noexcept {
  const bool rowsAreWarps =
      call.block[0] % compiler::laneCount == 0 || call.block[1] * call.block[2] == 1;
  const compiler::Code &code = rowsAreWarps || !code_.second.run ? code_.first : code_.second;
  return runBlocks({call, exports_, code_.staticSharedBytes}, code, call.firstBlock,
                   call.blockCount);
}

void GeneratedKernel::build(Shape &shape, BlockShape block) const noexcept {
  shape.object = source_->build(symbol_, block);
  if (shape.object)
    shape.code.store(shape.object->find<const compiler::KernelCode>(symbol_.symbol),
                     std::memory_order_release);
}

SeStatus GeneratedKernel::runNewShape(const SeHostCall &call, Shape &shape) noexcept {
  if (shape.isRequested.load(std::memory_order_relaxed))
    return runAnyShape(call);
  const auto start = std::chrono::steady_clock::now();
  const SeStatus status = runAnyShape(call);
  const std::chrono::nanoseconds spent = std::chrono::steady_clock::now() - start;
  if ((shape.nanoseconds += spent.count()) < worthCompiling.count() ||
      shape.isRequested.exchange(true))
    return status;
  try {
    runInBackground([kernel = weak_from_this(), &shape, block = std::to_array(call.block)] {
      if (const std::shared_ptr<GeneratedKernel> alive = kernel.lock())
        alive->build(shape, block);
    });
  } catch (const std::exception &) { // With no memory or thread for it, the present code serves.
    return status;
  }
  return status;
}

SeStatus GeneratedKernel::run(const SeHostCall &call) noexcept {
  Shape *shape = source_ ? findShape(call) : nullptr;
  if (!shape)
    return runAnyShape(call);
  const compiler::KernelCode *code = shape->code.load(std::memory_order_acquire);
  if (!code && source_->waits()) {
    const std::lock_guard lock(shape->building);
    if (!shape->isRequested.exchange(true))
      build(*shape, std::to_array(call.block));
    code = shape->code.load(std::memory_order_acquire);
  }
  return code ? shape->race.run({call, exports_, code->staticSharedBytes}, *code)
              : runNewShape(call, *shape);
}

} // namespace streamexecutor::detail
