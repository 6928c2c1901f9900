#include "ControlFlow.h"

#include "Expressions.h"
#include "Indices.h"
#include "Statements.h"

#include <algorithm>

namespace streamexecutor::random {
namespace {

unsigned getTripsLeft(const Context &c) { return c.function.maxTrips / c.function.getTrips(); }

/// A u32 from 0 to `max`.
std::string makeTripCount(Context &c, Level level, unsigned max) {
  if (level == Level::Block && c.random.percent(40))
    return fill("$0u", {max});
  if (c.random.percent(40))
    return fill("(u32)$0", {makeIndex(c, level, max + 1)});
  return fill("($0 + $1) % $2", {makeValue(c, u32, level, 1), c.random.between(1, max), max + 1});
}

/// Opens a loop no more divergent than `limit`, and gives what follows its closing brace. At least
/// two trips must be left.
std::string openLoop(Context &c, Level limit) {
  Function &f = c.function;
  const unsigned trips = std::min(getTripsLeft(c), c.random.pick({2U, 3U, 4U, 5U, 8U, 12U, 37U}));
  const Level countLevel = c.pickLevel(limit);
  const std::string i = c.makeName("t");
  Scope scope{.kind = Scope::Loop,
              .level = c.random.percent(35) ? std::max(countLevel, c.pickLevel(limit)) : countLevel,
              .trips = trips,
              .variables = {{i, u32, Level::Block, false, trips}}};
  Variable &counter = scope.variables.front();

  const unsigned form = c.random.below(7);
  if (form == 0 && countLevel == Level::Lane) {
    const unsigned end = c.random.between(1, std::min(trips, 8U) * c.kernel.block.getCount());
    counter = {i, i32, Level::Lane, false, end};
    f.open(fill("for (i32 $0 = tid; $0 < $1; $0 += n)", {i, end}), scope);
    return "";
  }
  const std::string count = c.makeName("count");
  f.line("const u32 $0 = $1;", {count, makeTripCount(c, countLevel, trips)});
  if (form <= 1) {
    f.open(fill("for (u32 $0 = 0; $0 < $1; ++$0)", {i, count}), scope);
    return "";
  }
  if (form == 2) {
    counter = {i, i32, countLevel, false, trips};
    f.open(fill("for (i32 $0 = $1; $0 > 0; $0 $2)",
                {i, count, c.random.pick({"-= 1", "-= 2", ">>= 1"})}),
           scope);
    return "";
  }
  if (form == 3) {
    counter = {i, u8, Level::Block, false, 255};
    f.open(fill("for (u8 $0 = 254; $0 != (u8)(254 + $1); ++$0)", {i, count}), scope);
    return "";
  }
  // This counter outlives the loop, with the value of the trip in which each thread left.
  f.line("u32 $0 = 0;", {i});
  std::string folded = fill("h = mix(h, $0);", {i});
  f.getScope().variables.push_back({i, u32, scope.level, false, trips + 1});
  if (form == 4) {
    f.open("do", scope);
    return fill("while (++$0 < $1); $2", {i, count, folded});
  }
  if (form == 5)
    f.open(fill("while ($0++ < $1)", {i, count}), scope);
  else
    f.open(fill("for (; $0 < $1 && ($0 == 0 || !$2); ++$0)",
                {i, count, makeRareCondition(c, scope.level)}),
           scope);
  return folded;
}

/// Writes `statement` under a condition, now and then after other work.
void writeGuarded(Context &c, const std::string &condition, Level level,
                  const std::string &statement) {
  if (c.random.percent(60)) {
    c.function.line("if ($0) $1", {condition, statement});
    return;
  }
  c.function.open(fill("if ($0)", {condition}), {.level = level});
  if (c.function.budget > 0)
    writeStatement(c);
  foldScope(c);
  c.function.line("$0", {statement});
  c.function.close();
}

} // namespace

bool writeIf(Context &c) {
  Level level = c.pickLevel();
  c.function.open(fill("if ($0)", {makeCondition(c, level)}), {.level = level});
  writeBody(c);
  if (c.random.percent(15)) {
    const Level next = c.pickLevel();
    level = std::max(level, next);
    c.function.open(fill("else if ($0)", {makeCondition(c, next)}), {.level = level});
    writeBody(c);
  }
  if (c.random.percent(45)) {
    c.function.open("else", {.level = level});
    writeBody(c);
  }
  return true;
}

bool writeSwitch(Context &c) {
  const Level level = c.pickLevel();
  const unsigned cases = c.random.between(2, 5), step = c.random.pick({1, 1, 1, 3, 1000});
  const unsigned defaultCase = c.random.below(cases + 1);
  c.function.open(fill("switch ($0 % $1 * $2)", {makeValue(c, u32, level, 1), cases + 1, step}),
                  {.kind = Scope::Switch, .level = level});
  for (unsigned i = 0; i < cases; ++i) {
    c.function.open(i == defaultCase ? "default:" : fill("case $0:", {i * step}), {});
    writeBody(c, c.random.percent(60) ? "break;" : "");
  }
  c.function.close();
  return true;
}

bool writeLoop(Context &c) {
  if (getTripsLeft(c) < 2)
    return false;
  const std::string trailer = openLoop(c, Level::Lane);
  if (c.random.percent(40)) {
    writeStatement(c);
    writeJump(c);
  }
  writeBody(c, trailer);
  return true;
}

bool writeLoneLaneLoop(Context &c) {
  if (getTripsLeft(c) < 2)
    return false;
  c.function.open(c.random.pick({"if (tid == 0)", "if (lane == 0)", "if (threadIdx.x == 0)",
                                 "if (tid == n - 1)"}),
                  {.level = Level::Lane});
  writeLoop(c);
  c.function.close();
  return true;
}

bool writeLoopsWithGoto(Context &c) {
  if (getTripsLeft(c) < 2)
    return false;
  const Level level = c.pickLevel();
  const std::string label = c.makeName("done");
  c.function.open("", {.kind = Scope::Labelled, .level = level, .label = label});
  std::vector<std::string> trailers;
  while (trailers.size() < 2 && getTripsLeft(c) >= 2) {
    trailers.push_back(openLoop(c, level));
    writeStatement(c);
  }
  writeGuarded(c, makeRareCondition(c, level), level, fill("goto $0;", {label}));
  for (; !trailers.empty(); trailers.pop_back())
    writeBody(c, trailers.back());
  writeBody(c, fill("$0:;", {label}));
  return true;
}

bool writeJump(Context &c) {
  const Level level = c.pickLevel();
  const std::vector<std::string> jumps = c.function.getJumps(level);
  if (jumps.empty())
    return false;
  const std::string jump = c.random.pick(jumps);
  writeGuarded(c, c.random.percent(60) ? makeRareCondition(c, level) : makeCondition(c, level),
               level, jump);
  return true;
}

bool writeReturn(Context &c) {
  const Level level = c.random.percent(60) ? c.function.exitLevel : c.pickLevel();
  if (!c.function.mayReturn(level))
    return false;
  writeGuarded(c, makeRareCondition(c, level), level, c.function.exit);
  c.hasReturned |= c.function.isKernel;
  return true;
}

} // namespace streamexecutor::random
