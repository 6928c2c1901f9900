#include "code/builtin/BuiltInShapes.h"

#include "code/cpu/Log.h"
#include "compiler/CpuAbi.h"
#include "support/Errors.h"
#include "support/FileSizeLimit.h"

namespace streamexecutor::detail {
namespace {

/// The shapes whose code can run such a block, with the fastest first.
std::vector<BlockShape> listFittingShapes(BlockShape block) {
  using compiler::anySize;
  std::vector<BlockShape> shapes{block};
  if (block[0] % compiler::laneCount != 0)
    return shapes;
  if (block[1] * block[2] == 1)
    shapes.push_back({anySize, 1, 1});
  shapes.push_back({anySize, anySize, anySize});
  return shapes;
}

} // namespace

BuiltInShapes::BuiltInShapes(const DriverDevice &device, const BuiltInParts &parts,
                             std::string_view prefix)
    : device_(device) {
  for (const auto &[name, content] : parts)
    if (name.starts_with(prefix))
      shapes_[std::string(name.substr(prefix.size()))].bytes = content;
}

std::shared_ptr<const kit::SharedObject> BuiltInShapes::load(BlockShape shape) const {
  const Lock lock(mutex_);
  const auto found = shapes_.find(fmt::format("{},{},{}", shape[0], shape[1], shape[2]));
  if (found == shapes_.end())
    return nullptr;
  Code &code = found->second;
  if (!code.object) {
    const NonFatalFileSizeLimit nonFatal;
    auto loaded = kit::SharedObject::load(code.bytes, false);
    if (loaded)
      code = {"", std::move(*loaded)};
    else
      logCompilerNotes(device_, loaded.takeError().getMessage());
  }
  return code.object;
}

std::shared_ptr<const kit::SharedObject> BuiltInShapes::build(const kit::Symbol &kernel,
                                                              BlockShape shape) const noexcept {
  try {
    const auto log = [&](std::string_view what) {
      logCompilerNotes(device_,
                       fmt::format("in blocks of {}x{}x{}, kernel '{}' runs its code for {}",
                                   shape[0], shape[1], shape[2], kernel.name, what));
    };
    for (const BlockShape &fitting : listFittingShapes(shape))
      if (auto object = load(fitting); object && object->find<const void>(kernel.symbol)) {
        log(fitting == shape ? "that shape" : "rows of whole warps");
        return object;
      }
    log("any shape, which is slower; add this one to BLOCKS");
    return nullptr;
  } catch (const std::exception &) {
    return nullptr;
  }
}

} // namespace streamexecutor::detail
