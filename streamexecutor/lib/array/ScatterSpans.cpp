#include "array/ScatterSpans.h"

#include <algorithm>

namespace streamexecutor::detail {
namespace {

bool takesLittleArithmetic(const NodeInfo *node) noexcept {
  return !node || (node->kind != NodeInfo::Kind::Function &&
                   node->kind != NodeInfo::Kind::Uniform && node->kind != NodeInfo::Kind::Normal &&
                   std::ranges::all_of(node->operands, takesLittleArithmetic));
}

} // namespace

bool scattersOnOneCore(const ArrayProgram &program, std::uint64_t count,
                       const ArrayView &destination) noexcept {
  constexpr std::uint64_t mostBytes = 1 << 19, mostElements = 1 << 18;
  return destination.storage->device.getInfo().kind == DeviceKind::CPU && count <= mostElements &&
         destination.extent.count * destination.elementBytes <= mostBytes &&
         takesLittleArithmetic(program.root);
}

std::uint64_t getScatterAddSpan(std::uint64_t count, const DeviceInfo &device) noexcept {
  constexpr std::uint64_t blocksPerUnit = 8, granule = tileElements / 2, longest = 1 << 16;
  const std::uint64_t blocks = blocksPerUnit * std::max<std::uint64_t>(device.computeUnits, 1);
  return std::clamp(divideUp(divideUp(count, blocks), granule) * granule, granule, longest);
}

} // namespace streamexecutor::detail
