#include "array/HostDraws.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace streamexecutor::detail {
namespace {
namespace shared_with_devices {

using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using f32 = float;
using f64 = double;
using std::log, std::sqrt;

template <typename T> T cospi(T x) { return std::cos(x * std::numbers::pi_v<T>); }
template <typename T> T sinpi(T x) { return std::sin(x * std::numbers::pi_v<T>); }

#define SE_FUNCTION [[gnu::always_inline]] inline
#define SE_UNROLL _Pragma("GCC unroll 10")
#define SE_USES_DOUBLE 1
#include "array/device/ArrayPhilox.cuh"
#undef SE_USES_DOUBLE
#undef SE_UNROLL
#undef SE_FUNCTION

} // namespace shared_with_devices

constexpr std::size_t drawnBlockBytes = 16;

/// Draws the whole blocks that hold `count` values from `place` on, and gives the first of those.
template <typename T, void (*draw)(std::uint64_t, std::uint64_t, T *)>
void *drawBlocks(void *room, std::uint64_t seed, std::uint64_t place, std::size_t count) {
  constexpr std::size_t perBlock = drawnBlockBytes / sizeof(T);
  auto *const values = static_cast<T *>(room);
  const std::size_t before = place % perBlock;
  const std::size_t blocks = (before + count + perBlock - 1) / perBlock;
  for (std::size_t block = 0; block < blocks; ++block)
    draw(seed, (place + block * perBlock) / perBlock, values + block * perBlock);
  return values + before;
}

auto findDrawer(const NodeInfo &node) {
  using namespace shared_with_devices;
  const bool isWide = node.type.bytes == 8;
  if (node.kind == NodeInfo::Kind::Normal)
    return isWide ? drawBlocks<f64, drawNormal_f64> : drawBlocks<f32, drawNormal_f32>;
  if (node.type.kind == NumberType::Float)
    return isWide ? drawBlocks<f64, drawUniform_f64> : drawBlocks<f32, drawUniform_f32>;
  return isWide ? drawBlocks<u64, drawUniform_u64> : drawBlocks<u32, drawUniform_u32>;
}

} // namespace

void runWithDraws(void (*run)(const HostChunk &), const HostChunk &chunk, void **arrays,
                  std::span<const DrawOperand> draws) {
  const std::size_t count = chunk.end - chunk.begin;
  std::array<std::unique_ptr<std::byte[]>, maxArrayOperands> rooms;
  for (const DrawOperand &draw : draws) {
    const std::uint64_t *const constants = chunk.constants + draw.constant;
    const auto same = std::ranges::find_if(draws, [&](const DrawOperand &other) {
      return other.isLike(draw) &&
             std::equal(constants, constants + 2, chunk.constants + other.constant);
    });
    if (&*same != &draw) {
      arrays[draw.operand] = arrays[same->operand];
      continue;
    }
    rooms[draw.operand] = std::make_unique_for_overwrite<std::byte[]>(
        count * draw.node->type.bytes + 2 * drawnBlockBytes);
    arrays[draw.operand] = findDrawer(*draw.node)(rooms[draw.operand].get(), constants[0],
                                                  constants[1] + chunk.begin, count);
  }
  run(chunk);
}

} // namespace streamexecutor::detail
