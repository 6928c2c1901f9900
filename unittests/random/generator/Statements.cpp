#include "Statements.h"

#include "Aggregates.h"
#include "Atomics.h"
#include "ControlFlow.h"
#include "Expressions.h"
#include "GlobalMemory.h"
#include "Helpers.h"
#include "SharedMemory.h"
#include "WarpOperations.h"

namespace streamexecutor::random {
namespace {

constexpr std::size_t maxDepth = 7;

bool writeFold(Context &c) {
  const Type type = c.pickType();
  fold(c, {makeValue(c, type, c.pickLevel())});
  return true;
}

bool writeDeclaration(Context &c) {
  const Type type = c.pickType();
  const Level level = c.pickLevel();
  declare(c, type, level, makeValue(c, type, c.pickLevel(level)));
  return true;
}

bool writeAssignment(Context &c) {
  const std::vector<Variable> variables = c.function.getAssignable();
  if (variables.empty())
    return false;
  const Variable target = c.random.pick(variables);
  const char *symbol = target.type.isFloat    ? c.random.pick({"=", "+=", "-="})
                       : target.type.isSigned ? c.random.pick({"=", "^="})
                                              : c.random.pick({"=", "+=", "-=", "^="});
  c.function.line("$0 $1 $2;",
                  {target.name, symbol, makeValue(c, target.type, c.pickLevel(target.level))});
  return true;
}

/// An operator that skips a side effect.
bool writeShortCircuit(Context &c) {
  const char *pattern = c.random.pick({"(void)($0 && (h = mix(h, $1)) % 2 && (h += $2));",
                                       "(void)($0 || (h = mix(h, $1)) % 2 || (h += $2));",
                                       "$0 ? (h = mix(h, $1)) : (h += $2);"});
  c.function.line(pattern, {makeCondition(c, c.pickLevel()), makeValue(c, u32, c.pickLevel(), 1),
                            makeLiteral(c, u32)});
  return true;
}

struct StatementKind {
  bool (*write)(Context &);
  unsigned weight;
  bool nests = false;
};

constexpr StatementKind statementKinds[] = {
    {writeFold, 4},
    {writeDeclaration, 6},
    {writeAssignment, 10},
    {writeShortCircuit, 2},
    {writeIf, 10, true},
    {writeSwitch, 2, true},
    {writeLoop, 8, true},
    {writeLoneLaneLoop, 1, true},
    {writeLoopsWithGoto, 2, true},
    {writeJump, 8},
    {writeReturn, 2},
    {writeBarrier, 5},
    {writeExchange, 8, true},
    {writeTreeReduction, 1},
    {writeShuffle, 8},
    {writeVote, 5},
    {writeWarpExchange, 2},
    {writeMaskedBranch, 5, true},
    {writeGlobalAtomic, 3},
    {writeGlobalStore, 6},
    {writeVectorLoad, 2},
    {writeGuardedLoad, 3},
    {writeArrayDeclaration, 2},
    {writeArrayStore, 4},
    {writeObjectDeclaration, 2},
    {writeObjectCopy, 2},
    {writeCall, 5},
};

} // namespace

void pickStatementWeights(Context &c) {
  for (const StatementKind &kind : statementKinds)
    c.statementWeights.push_back(kind.weight * c.random.pick({0, 1, 1, 2, 4}));
  // The first kind is allowed anywhere, so that the search for one ends.
  c.statementWeights.front() += 2;
}

void writeStatement(Context &c) {
  const bool mayNest = --c.function.budget > 0 && c.function.getDepth() < maxDepth;
  for (;;) {
    const StatementKind &kind = statementKinds[c.random.pickWeighted(c.statementWeights)];
    if ((mayNest || !kind.nests) && kind.write(c))
      return;
  }
}

void writeStatements(Context &c) {
  for (unsigned count = c.random.between(1, 3); count > 0 && c.function.budget > 0; --count)
    writeStatement(c);
}

void writeBody(Context &c, const std::string &trailer) {
  writeStatements(c);
  // A constant records that the thread came this way.
  if (c.function.budget <= 0 || c.random.percent(40))
    fold(c, {std::to_string(c.random.below(1000))});
  foldScope(c);
  c.function.close(trailer);
}

void fold(Context &c, const std::vector<std::string> &values) {
  std::string hash = "h";
  for (const std::string &value : values)
    hash = fill("mix($0, $1)", {hash, value});
  if (!values.empty())
    c.function.line("h = $0;", {hash});
}

void foldScope(Context &c) {
  std::vector<std::string> names;
  for (const Variable &variable : c.function.getScope().variables)
    if (variable.isMutable)
      names.push_back(variable.name);
  fold(c, names);
  for (const Array &array : c.function.getScope().arrays)
    if (array.isMutable)
      c.function.line("for (int j = 0; j < $0; ++j) h = mix(h, $1[j]);",
                      {array.length, array.name});
}

std::string declare(Context &c, Type type, Level level, const std::string &value) {
  std::string name = c.makeName("v");
  c.function.line("$0 $1 = $2;", {type.name, name, value});
  c.function.getScope().variables.push_back({name, type, level, true});
  return name;
}

} // namespace streamexecutor::random
