#include "Helpers.h"

#include "Aggregates.h"
#include "Expressions.h"
#include "SharedMemory.h"
#include "Statements.h"
#include "WarpOperations.h"

namespace streamexecutor::random {
namespace {

constexpr unsigned helperTrips = 8;

/// A call multiplies the work as a loop does.
bool mayCall(const Context &c) { return c.function.getTrips() * 4 <= c.function.maxTrips; }

void openHelper(Context &c, const std::string &result, const std::string &name,
                const std::string &parameters, const char *attribute, const char *head = "") {
  openFunction(c, fill("$4__device__ $0$1 $2(const u8 *in, $3)",
                       {attribute, result, name, parameters, head}));
  c.function.maxTrips = helperTrips;
  c.function.budget = static_cast<int>(c.random.between(1, 4));
}

void finishHelper(Context &c, const std::string &exit) {
  c.function.exit = exit;
  writeFunctionBody(c);
  c.function.line("$0", {exit});
  closeFunction(c);
}

void definePure(Context &c, const Helper &helper, const std::string &name, const char *attribute) {
  openHelper(c, helper.result.name, name,
             fill("u32 h, $0 x, $1 y", {helper.parameters[0].name, helper.parameters[1].name}),
             attribute);
  c.function.getScope().variables.push_back({"x", helper.parameters[0], Level::Lane, true});
  c.function.getScope().variables.push_back({"y", helper.parameters[1], Level::Lane, true});
  finishHelper(c, fill("return $0;", {convert("h", u32, helper.result)}));
}

void defineByPointer(Context &c, const Helper &helper, const char *attribute) {
  openHelper(c, "void", helper.name, fill("u32 &h, $0 *x", {helper.aggregate.name}), attribute);
  addObject(c, {"(*x)", helper.aggregate});
  const Aggregate::Field field = c.random.pick(helper.aggregate.fields);
  c.function.line("x->$0$1 = $2;",
                  {field.name, field.length ? "[1]" : "", makeValue(c, field.type, Level::Lane)});
  finishHelper(c, "return;");
}

void defineByValue(Context &c, const Helper &helper, const char *attribute) {
  openHelper(c, helper.aggregate.name, helper.name, fill("u32 h, $0 x", {helper.aggregate.name}),
             attribute);
  addObject(c, {"x", helper.aggregate});
  const Aggregate::Field field = c.random.pick(helper.aggregate.fields);
  finishHelper(c, fill("{ x.$0$1 = ($2)h; return x; }",
                       {field.name, field.length ? "[1]" : "", field.type.name}));
}

void defineCollective(Context &c, const Helper &helper, const char *attribute) {
  openHelper(c, "u32", helper.name, "u32 h, u32 x", attribute);
  makeCollective(c);
  // A thread that left early would go on in its caller while the others wait here.
  c.function.exitLevel = Level::Block;
  c.function.getScope().variables.push_back({"x", u32, Level::Block, true});
  c.random.pick({writeBarrier, writeShuffle, writeVote})(c);
  finishHelper(c, "return h;");
}

void defineRecursive(Context &c, const Helper &helper) {
  openHelper(c, "u32", helper.name, "u32 h, u32 depth", "", "template <int Room = 3> ");
  c.function.maxTrips = 2;
  c.function.line("if constexpr (Room > 0) if (depth > 0) h += mix($0<INNER(Room)>(in, h + 1, "
                  "depth - 1), depth);",
                  {helper.name});
  finishHelper(c, "return h;");
}

void defineHelper(Context &c) {
  constexpr unsigned weights[] = {35, 20, 20, 20, 2, 2};
  const Helper helper{Helper::Kind(c.random.pickWeighted(weights)),
                      c.makeGlobalName("f"),
                      c.pickType(),
                      {c.pickType(), c.pickType()},
                      c.random.pick(c.aggregates)};
  const char *attribute =
      c.random.percent(8) ? "__noinline__ " : c.random.pick({"", "inline ", "__forceinline__ "});
  switch (helper.kind) {
  case Helper::Pure:
    definePure(c, helper, helper.name, attribute);
    break;
  case Helper::ByPointer:
    defineByPointer(c, helper, attribute);
    break;
  case Helper::ByValue:
    defineByValue(c, helper, attribute);
    break;
  case Helper::Collective:
    defineCollective(c, helper, attribute);
    break;
  case Helper::Recursive:
    defineRecursive(c, helper);
    break;
  case Helper::Indirect:
    definePure(c, helper, helper.name + "a", "");
    definePure(c, helper, helper.name + "b", "");
    break;
  }
  c.helpers.push_back(helper);
}

std::string makePureArguments(Context &c, const Helper &helper) {
  return fill("(in, $0, $1, $2)", {makeValue(c, u32, c.pickLevel(), 0),
                                   makeValue(c, helper.parameters[0], c.pickLevel(), 0),
                                   makeValue(c, helper.parameters[1], c.pickLevel(), 0)});
}

} // namespace

void openFunction(Context &c, const std::string &header) {
  c.function = {};
  c.function.open(header, {.variables = {{"h", u32, Level::Lane}}, .arrays = c.constantTables});
  c.function.line("COORDINATES;");
}

void makeCollective(Context &c) {
  const bool isFull = c.kernel.block.getCount() % 32 == 0;
  c.function.isCollective = true;
  c.function.getScope().mask =
      Mask{isFull && c.random.percent(80) ? "0xffffffffu" : "lanes", isFull};
}

void writeFunctionBody(Context &c) {
  while (c.function.budget > 0)
    writeStatement(c);
  foldScope(c);
}

void closeFunction(Context &c) {
  c.function.close();
  c.kernel.text += c.function.getText();
}

void defineHelpers(Context &c) {
  for (unsigned count = c.random.pick({0, 0, 1, 1, 2}); count > 0; --count)
    defineHelper(c);
}

std::string makePureCall(Context &c, Type type) {
  if (c.helpers.empty() || !mayCall(c))
    return "";
  const Helper helper = c.random.pick(c.helpers);
  if (helper.kind != Helper::Pure)
    return "";
  return convert(helper.name + makePureArguments(c, helper), helper.result, type);
}

bool writeCall(Context &c) {
  return !c.helpers.empty() && mayCall(c) && writeCallTo(c, c.random.pick(c.helpers));
}

bool writeCallTo(Context &c, const Helper &helper) {
  switch (helper.kind) {
  case Helper::Pure:
    fold(c, {helper.name + makePureArguments(c, helper)});
    break;
  case Helper::ByPointer:
    c.function.line("$0(in, h, &$1);", {helper.name, findOrDeclareObject(c, helper.aggregate)});
    break;
  case Helper::ByValue:
    declareObject(c, helper.aggregate,
                  fill("$0(in, h, $1)", {helper.name, findOrDeclareObject(c, helper.aggregate)}));
    break;
  case Helper::Collective:
    if (!c.function.mayWaitForBlock())
      return false;
    fold(c, {fill("$0(in, h, $1)", {helper.name, makeValue(c, u32, Level::Block, 1)})});
    break;
  case Helper::Recursive:
    fold(c, {fill("$0(in, h, $1 % 4)", {helper.name, makeValue(c, u32, c.pickLevel(), 0)})});
    break;
  case Helper::Indirect:
    fold(c, {fill("($1 ? &$0a : &$0b)$2", {helper.name, makeCondition(c, c.pickLevel(), 0),
                                           makePureArguments(c, helper)})});
    break;
  }
  return true;
}

} // namespace streamexecutor::random
