#include "GlobalMemory.h"

#include "Aggregates.h"
#include "Expressions.h"
#include "Indices.h"
#include "Statements.h"

#include <bit>
#include <cstring>

namespace streamexecutor::random {
namespace {

/// `in` has random bits, then floats, then doubles. Each part can take any 16-bit index of a word.
constexpr unsigned partBytes = 1 << 18;

template <typename T> void append(std::vector<std::uint8_t> &bytes, unsigned size, auto makeOne) {
  const std::size_t start = bytes.size();
  bytes.resize(start + size);
  for (std::size_t offset = 0; offset < size; offset += sizeof(T)) {
    const T value = makeOne();
    std::memcpy(&bytes[start + offset], &value, sizeof value);
  }
}

/// A pointer to the part of `in` for `component`, as elements named `element`.
std::string getInput(Type component, const std::string &element) {
  if (!component.isFloat)
    return fill("((const $0 *)in)", {element});
  return fill("((const $0 *)(in + $1))", {element, component.bits / 32 * partBytes});
}

std::string allocate(Context &c, const std::string &element, unsigned bytes, bool isZeroed) {
  const std::size_t offset = c.kernel.data.size();
  // A generator of its own keeps later choices apart from the region's size.
  Random bits(c.random.next());
  // The spare bytes show a store past the end.
  append<std::uint64_t>(c.kernel.data, (bytes + 31) / 16 * 16,
                        [&] { return isZeroed ? 0 : bits.next(); });
  return fill("(($0 *)(data + $1))", {element, offset});
}

/// An index below `length` that no two threads with a true `guard` share.
struct Slot {
  std::string index;
  unsigned length;
  std::string guard{};
};

Slot makeSlot(Context &c) {
  const unsigned total = c.kernel.getThreadCount(), blocks = c.kernel.grid.getCount();
  const unsigned k = c.random.pick({2, 2, 3, 4, 5, 8}), offset = c.random.between(1, 40);
  switch (c.random.below(13)) {
  case 0:
    return {fill("gid * $0 + $1", {k, offset}), total * k + offset};
  case 1:
    return {fill("(i32)gid * $0", {k}), total * k};
  case 2:
    return {"total - 1 - gid", total};
  case 3:
    return {fill("gid ^ $0", {offset}), total + 64};
  case 4:
    return {fill("(gid + $0) % total", {offset}), total};
  case 5:
    return {fill("(gid + $0) & $1", {offset, std::bit_ceil(total) - 1}), std::bit_ceil(total)};
  case 6:
    return {fill("gid / 256 * 256 + (u8)(gid + $0)", {256 - offset}), total + 256};
  case 7:
    return {fill("gid / $0", {k}), total, fill("gid % $0 == 0", {k})};
  case 8:
    if (c.random.percent(50))
      return {"bid * 32 + warp", blocks * 32, fill("lane == $0", {c.random.pick({0, 0, 5, 31})})};
    return {"bid", blocks, fill("tid == $0", {c.random.pick({"0", "n - 1", "n / 2"})})};
  case 9: {
    const std::string index = makeWildIndex(c, "gid");
    return {index, total, fill("(u64)$0 < total", {index})};
  }
  case 10:
    return {fill("tid * $0 + bid", {blocks}), total};
  default:
    return {fill("gid + $0", {offset % 4}), total + 3};
  }
}

} // namespace

void makeInputs(Context &c) {
  RandomKernel &kernel = c.kernel;
  Random bits(c.random.next());
  // Dividing by a power of two is exact.
  const auto makeFloat = [&] {
    const std::int32_t digits = static_cast<std::int32_t>(bits.next()) / 256;
    return static_cast<float>(digits) / 65536;
  };
  append<std::uint64_t>(kernel.in, partBytes, [&] { return bits.next(); });
  append<float>(kernel.in, partBytes, makeFloat);
  append<double>(kernel.in, partBytes, [&] {
    const std::int64_t digits = static_cast<std::int64_t>(bits.next()) / 2048;
    return static_cast<double>(digits) / 0x1p45;
  });

  kernel.p.a = bits.next();
  kernel.p.b = static_cast<std::int16_t>(bits.next());
  kernel.p.c = bits.next();
  kernel.p.d = bits.next();
  kernel.p.e = makeFloat();
  for (std::uint32_t &word : kernel.p.table)
    word = bits.next();
  kernel.q = {bits.below(8), bits.below(100), ~bits.below(40), bits.below(std::uint64_t{1} << 32)};
  kernel.r = static_cast<std::int32_t>(bits.below(64)) - 16;
  allocateData(c, u32, 0);
}

std::string allocateData(Context &c, Type type, unsigned length) {
  return allocate(c, type.name, length * type.bits / 8, false);
}

std::string allocateZeroedData(Context &c, Type type, unsigned length) {
  return allocate(c, type.name, length * type.bits / 8, true);
}

std::string makeInputLoad(Context &c, Type type, Level level) {
  return fill("$0[$1]",
              {getInput(type, type.name), makeIndex(c, level, partBytes * 8 / type.bits)});
}

bool writeVectorLoad(Context &c) {
  const Aggregate vector = pickVectorType(c);
  const std::string index = makeIndex(c, c.pickLevel(), partBytes / getVectorBytes(vector));
  declareObject(c, vector, fill("$0[$1]", {getInput(vector.fields[0].type, vector.name), index}));
  return true;
}

bool writeGuardedLoad(Context &c) {
  const Type type = c.pickType();
  const std::string input = getInput(type, type.name), at = c.makeName("at");
  const Level level = c.random.percent(70) ? Level::Lane : c.pickLevel();
  if (c.random.percent(30)) {
    c.function.line(
        "const $0 *const $1 = $2 ? $3 + $4 : nullptr;",
        {type.name, at, makeCondition(c, level), input, makeIndex(c, c.pickLevel(), 1000)});
    c.function.line("if ($0) h = mix(h, $0[$1]);", {at, makeIndex(c, c.pickLevel(), 1000)});
    return true;
  }
  if (c.random.percent(30))
    c.function.line(
        "const i64 $0 = $1 ? (i64)$2 : (i64)$3 << 20;",
        {at, makeCondition(c, level), makeIndex(c, level, 1000), makeValue(c, u32, level, 0)});
  else
    c.function.line("const i64 $0 = $1;",
                    {at, makeWildIndex(c, fill("(u32)$0", {makeSmallValue(c, level).text}))});
  const char *pattern = c.random.pick(
      {"if ($0 >= 0 && $0 < $2) h = mix(h, $1[$0]);", "h = mix(h, (u64)$0 < $2 ? $1[$0] : 0);"});
  c.function.line(pattern, {at, input, c.random.pick({20, 100, 5000})});
  return true;
}

bool writeGlobalStore(Context &c) {
  if (!c.function.isKernel)
    return false;
  const Slot slot = makeSlot(c);
  const std::string guard = slot.guard.empty() ? "" : fill("if ($0) ", {slot.guard});
  if (c.random.percent(25)) {
    const Aggregate vector = pickVectorType(c);
    c.function.line("$0$1[$2] = $3;",
                    {guard, allocate(c, vector.name, slot.length * getVectorBytes(vector), false),
                     slot.index, makeVectorValue(c, vector)});
    return true;
  }
  const Type type = c.pickType();
  const char *pattern = type.isFloat    ? "$0$1[$2] = tidy($3);"
                        : type.isSigned ? c.random.pick({"$0$1[$2] = $3;", "$0$1[$2] ^= $3;"})
                                        : c.random.pick({"$0$1[$2] = $3;", "$0$1[$2] += $3;"});
  c.function.line(pattern, {guard, allocateData(c, type, slot.length), slot.index,
                            makeValue(c, type, c.pickLevel())});
  return true;
}

} // namespace streamexecutor::random
