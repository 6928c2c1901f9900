#include "Atomics.h"

#include "Expressions.h"
#include "GlobalMemory.h"
#include "Indices.h"
#include "Statements.h"

namespace streamexecutor::random {
namespace {

/// One of a few counters, which no other statement uses and which start at zero.
std::string makeCounter(Context &c, Type type) {
  const unsigned length = c.random.pick({1, 3, 16, 64});
  return fill("$0 + $1",
              {allocateZeroedData(c, type, length), makeIndex(c, c.pickLevel(), length)});
}

/// The old value is known only where one thread has the address to itself.
void writeUncontended(Context &c, Type type) {
  const std::string address = fill("$0 + gid", {allocateData(c, type, c.kernel.getThreadCount())});
  const std::string name = c.random.percent(30) ? "atomicExch" : pickCommutingAtomic(c, type);
  fold(c, {fill("$0($1, $2)", {name, address, makeValue(c, type, c.pickLevel(), 1)})});
}

void writeCompareAndSwapLoop(Context &c) {
  c.function.open("", {});
  c.function.line("u32 *const sum = $0, term = $1;",
                  {makeCounter(c, u32), makeValue(c, u32, c.pickLevel(), 1)});
  c.function.line("for (u32 guess = 0, seen; (seen = atomicCAS(sum, guess, guess + term)) != "
                  "guess;) guess = seen;");
  c.function.close();
}

} // namespace

std::string pickCommutingAtomic(Context &c, Type type) {
  if (type.isFloat || type.bits < 32)
    return "";
  if (type == i64)
    return c.random.pick({"atomicMin", "atomicMax"});
  if (type.bits == 32 && c.random.percent(10))
    return "atomicSub";
  return c.random.pick({"atomicAdd", "atomicAdd", "atomicAdd", "atomicXor", "atomicMin",
                        "atomicMax", "atomicAnd", "atomicOr"});
}

bool writeGlobalAtomic(Context &c) {
  if (!c.function.isKernel)
    return false;
  const Type type = c.random.pick({u32, u32, i32, u64, i64});
  const unsigned kind = c.random.below(10);
  if (kind == 0) {
    // Whole numbers whose sum stays below 2^24 are added exactly.
    const Type real = c.random.pick({f32, f64});
    c.function.line("atomicAdd($0, ($1)($2 % 8));",
                    {makeCounter(c, real), real.name, makeValue(c, u32, c.pickLevel(), 1)});
  } else if (kind == 1) {
    c.function.line("$0($1, $2u);", {c.random.pick({"atomicInc", "atomicDec"}), makeCounter(c, u32),
                                     c.random.pick({6, 100, 100000})});
  } else if (kind == 2) {
    // Whichever thread draws each ticket, the set of tickets is the same.
    c.function.line("atomicAdd($0, mix(atomicAdd($1, 1u) * 77777u, 0));",
                    {allocateData(c, u32, 1), makeCounter(c, u32)});
  } else if (kind == 3 && type != i64) {
    writeUncontended(c, type);
  } else if (kind == 4 && c.function.getTrips() * c.kernel.getThreadCount() <= 2048) {
    writeCompareAndSwapLoop(c);
  } else {
    const unsigned length = c.random.pick({1, 5, 32, 256});
    c.function.line("$0($1 + $2, $3);",
                    {pickCommutingAtomic(c, type), allocateData(c, type, length),
                     makeIndex(c, c.pickLevel(), length), makeValue(c, type, c.pickLevel())});
  }
  return true;
}

} // namespace streamexecutor::random
