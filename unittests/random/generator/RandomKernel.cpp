#include "RandomKernel.h"

#include "Aggregates.h"
#include "Expressions.h"
#include "GlobalMemory.h"
#include "Helpers.h"
#include "SharedMemory.h"
#include "Statements.h"

namespace streamexecutor::random {
namespace {

constexpr char preamble[] =
#include "Preamble.cuh.inc"
    ;

/// Together these bound the time of a launch, and the sums of atomic additions.
constexpr unsigned maxThreads = 2048, maxTrips = 120;

void pickShapes(Context &c) {
  RandomKernel &kernel = c.kernel;
  if (c.random.percent(55))
    kernel.block = c.random.pick<Shape>({{32},
                                         {64},
                                         {64},
                                         {96},
                                         {128},
                                         {256},
                                         {16, 16},
                                         {32, 8},
                                         {32, 2},
                                         {64, 2},
                                         {8, 8},
                                         {8, 8, 4},
                                         {32, 2, 2},
                                         {4, 8, 3}});
  else if (c.random.percent(70))
    kernel.block = c.random.pick<Shape>({{1},
                                         {7},
                                         {31},
                                         {33},
                                         {100},
                                         {257},
                                         {5, 3, 2},
                                         {48, 3},
                                         {1, 40},
                                         {2, 1, 33},
                                         {33, 2},
                                         {1000},
                                         {32, 32}});
  else
    kernel.block = {c.random.between(1, 20), c.random.between(1, 5), c.random.between(1, 3)};
  do
    kernel.grid =
        c.random.pick<Shape>({{1}, {2}, {3}, {5}, {2, 2}, {3, 2}, {1, 3}, {2, 1, 2}, {2, 2, 2}});
  while (kernel.getThreadCount() > maxThreads);
}

void pickWeights(Context &c) {
  c.levelWeights = {c.random.between(1, 4), c.random.between(1, 3), c.random.between(2, 7)};
  c.mixedWidthPercent = c.random.pick({5, 30, 60});
  c.floatPercent = c.random.pick({0, 10, 20, 50});
  c.kernelExitLevel =
      c.random.pick({Level::Block, Level::Block, Level::Warp, Level::Lane, Level::Lane});
  pickStatementWeights(c);
}

void addParameters(Scope &scope) {
  for (const auto &[name, type] : {std::pair{"p.a", u8},
                                   {"p.b", i16},
                                   {"p.c", u32},
                                   {"p.d", u64},
                                   {"p.e", f32},
                                   {"q.x", u32},
                                   {"q.y", u32},
                                   {"q.z", u32},
                                   {"q.w", u32},
                                   {"r", i32}})
    scope.variables.push_back({name, type, Level::Block});
  scope.arrays.push_back({"p.table", u32, 5, Level::Block});
}

void defineKernel(Context &c) {
  const char *qualifier = c.random.pick({"", "", "__restrict__ "});
  // A GPU would otherwise give each thread more registers than a large block has room for.
  const char *bounds = c.kernel.block.getCount() > 256 ? "__launch_bounds__(1024) " : "";
  openFunction(c,
               fill("__global__ void $2$0(const u8 *$1in, u8 *data, u32 *$1hashes, Parameters p, "
                    "uint4 q, i32 r)",
                    {c.kernel.name, qualifier, bounds}));
  makeCollective(c);
  Function &f = c.function;
  f.isKernel = true;
  f.exit = "{ hashes[gid] = h; return; }";
  f.exitLevel = c.kernelExitLevel;
  f.maxTrips = maxTrips;
  f.budget = static_cast<int>(c.random.between(10, 26));
  addParameters(f.getScope());

  f.line("u32 h = mix(gid + 1, p.c);");
  declareBlockArrays(c);
  for (const Level level : {Level::Lane, c.pickLevel(), c.pickLevel()}) {
    const Type type = c.pickType();
    declare(c, type, level, makeValue(c, type, level, 1));
  }
  for (const Helper &helper : c.helpers) {
    writeStatement(c);
    writeCallTo(c, helper);
  }
  writeFunctionBody(c);
  f.line("hashes[gid] = h;");
  closeFunction(c);
}

} // namespace

RandomKernel generateKernel(std::uint64_t seed) {
  Context c(seed);
  c.kernel.name = fill("k$0", {seed});
  pickShapes(c);
  pickWeights(c);
  makeInputs(c);
  defineGlobals(c);
  defineHelpers(c);
  defineKernel(c);
  return std::move(c.kernel);
}

std::string getSource(std::span<const RandomKernel> kernels) {
  std::string source = preamble;
  for (const RandomKernel &kernel : kernels)
    source.append("\n").append(kernel.text);
  return source;
}

} // namespace streamexecutor::random
