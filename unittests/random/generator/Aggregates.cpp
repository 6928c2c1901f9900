#include "Aggregates.h"

#include "Expressions.h"
#include "Indices.h"

namespace streamexecutor::random {
namespace {

std::string makeList(unsigned count, auto makeItem) {
  std::string list;
  for (unsigned i = 0; i < count; ++i)
    list.append(i == 0 ? "" : ", ").append(makeItem(i));
  return list;
}

/// The elements after the first few are zero.
std::string makeArrayInitializer(Context &c, Type type, unsigned length) {
  if (c.random.percent(30))
    return fill("{$0}", {makeList(length, [&](unsigned) { return makeLiteral(c, type); })});
  const unsigned count = c.random.below(std::min(length, 4U) + 1);
  return fill("{$0}",
              {makeList(count, [&](unsigned) { return makeValue(c, type, c.pickLevel(), 0); })});
}

std::string makeInitializer(Context &c, const Aggregate &type) {
  return fill("{$0}", {makeList(type.fields.size(), [&](unsigned i) {
                const Aggregate::Field &field = type.fields[i];
                return field.length ? makeArrayInitializer(c, field.type, field.length)
                                    : makeValue(c, field.type, c.pickLevel(), 0);
              })});
}

std::vector<Array> getPrivateArrays(const Context &c) {
  std::vector<Array> arrays = c.function.getArrays(Level::Lane);
  std::erase_if(arrays, [](const Array &array) { return !array.isMutable; });
  return arrays;
}

void defineStruct(Context &c) {
  Aggregate type{c.makeGlobalName("Record"), {}};
  std::string members;
  for (unsigned count = c.random.between(2, 4); count > 0; --count) {
    const Aggregate::Field field{c.makeName("m"), c.pickType(), c.random.pick({0U, 0U, 0U, 3U})};
    members +=
        fill(field.length ? " $0 $1[$2];" : " $0 $1;", {field.type.name, field.name, field.length});
    type.fields.push_back(field);
  }
  c.kernel.text += fill("struct $0 {$1 };\n", {type.name, members});
  c.aggregates.push_back(type);
}

void defineTable(Context &c) {
  const Array table{c.makeGlobalName("table"), c.pickType(), c.random.pick({4U, 7U, 16U, 33U}),
                    Level::Block};
  c.kernel.text +=
      fill("__constant__ $0 $1[$2] = {$3};\n",
           {table.type.name, table.name, table.length,
            makeList(table.length, [&](unsigned) { return makeLiteral(c, table.type); })});
  c.constantTables.push_back(table);
}

} // namespace

void defineGlobals(Context &c) {
  defineStruct(c);
  c.aggregates.push_back(pickVectorType(c));
  for (unsigned count = c.random.below(3); count > 0; --count)
    defineTable(c);
}

Aggregate pickVectorType(Context &c) {
  struct Component {
    const char *name;
    Type type;
  };
  const Component component = c.random.pick<Component>({{"uchar", u8},
                                                        {"char", i8},
                                                        {"short", i16},
                                                        {"ushort", u16},
                                                        {"int", i32},
                                                        {"uint", u32},
                                                        {"float", f32},
                                                        {"float", f32},
                                                        {"ulonglong", u64},
                                                        {"double", f64}});
  const unsigned count = component.type.bits == 64 ? 2 : c.random.pick({2, 3, 4, 4});
  Aggregate vector{fill("$0$1", {component.name, count}), {}};
  for (unsigned i = 0; i < count; ++i)
    vector.fields.push_back({std::string(1, "xyzw"[i]), component.type});
  return vector;
}

unsigned getVectorBytes(const Aggregate &vector) {
  return vector.fields.size() * vector.fields[0].type.bits / 8;
}

std::string makeVectorValue(Context &c, const Aggregate &vector) {
  const Type type = vector.fields[0].type;
  return fill("make_$0($1)", {vector.name, makeList(vector.fields.size(), [&](unsigned) {
                                return fill(type.isFloat ? "tidy($0)" : "$0",
                                            {makeValue(c, type, c.pickLevel(), 0)});
                              })});
}

void addObject(Context &c, const Object &object) {
  Scope &scope = c.function.getScope();
  scope.objects.push_back(object);
  for (const Aggregate::Field &field : object.type.fields) {
    const std::string name = fill("$0.$1", {object.name, field.name});
    if (field.length)
      scope.arrays.push_back({name, field.type, field.length, Level::Lane, true});
    else
      scope.variables.push_back({name, field.type, Level::Lane, true});
  }
}

std::string declareObject(Context &c, const Aggregate &type, const std::string &value) {
  std::string name = c.makeName("o");
  c.function.line("$0 $1 = $2;", {type.name, name, value});
  addObject(c, {name, type});
  return name;
}

std::string findOrDeclareObject(Context &c, const Aggregate &type) {
  std::vector<Object> objects = c.function.getObjects();
  std::erase_if(objects, [&](const Object &object) { return object.type.name != type.name; });
  return objects.empty() ? declareObject(c, type, makeInitializer(c, type))
                         : c.random.pick(objects).name;
}

bool writeObjectDeclaration(Context &c) {
  const Aggregate type = c.random.pick(c.aggregates);
  declareObject(c, type, makeInitializer(c, type));
  return true;
}

bool writeObjectCopy(Context &c) {
  const std::vector<Object> objects = c.function.getObjects();
  if (objects.empty())
    return false;
  const Object first = c.random.pick(objects);
  const std::string second = declareObject(c, first.type, makeInitializer(c, first.type));
  const char *pattern =
      c.random.pick({"if ($0) $1 = $2;", "$2 = $0 ? $1 : $2;", "($0 ? &$1 : &$2)[0] = $3{};"});
  c.function.line(pattern, {makeCondition(c, c.pickLevel()), first.name, second, first.type.name});
  return true;
}

bool writeArrayDeclaration(Context &c) {
  Array array{c.makeName("a"), c.pickType(), c.random.pick({2U, 3U, 4U, 8U, 13U, 32U}), Level::Lane,
              true};
  const std::vector<Array> others = getPrivateArrays(c);
  if (!others.empty() && c.random.percent(50)) {
    const Array other = c.random.pick(others);
    array.type = other.type;
    array.length = other.length;
    const char *pattern =
        c.random.pick({"$0 $1[$2]; memcpy($1, $3, sizeof $1);",
                       "$0 $1[$2]; for (int j = 0; j < $2; ++j) $1[j] = $3[$2 - 1 - j];"});
    c.function.line(pattern, {array.type.name, array.name, array.length, other.name});
  } else if (c.random.percent(40)) {
    c.function.line(
        "$0 $1[$2]; for (int j = 0; j < $2; ++j) $1[j] = ($0)(mix($3, j) >> j % 8);",
        {array.type.name, array.name, array.length, makeValue(c, u32, c.pickLevel(), 0)});
  } else {
    c.function.line("$0 $1[$2] = $3;", {array.type.name, array.name, array.length,
                                        makeArrayInitializer(c, array.type, array.length)});
  }
  c.function.getScope().arrays.push_back(array);
  return true;
}

bool writeArrayStore(Context &c) {
  const std::vector<Array> arrays = getPrivateArrays(c);
  if (arrays.empty())
    return false;
  const Array array = c.random.pick(arrays);
  c.function.line("$0[$1] $2 $3;", {array.name, makeIndex(c, c.pickLevel(), array.length),
                                    c.random.pick({"=", array.type.isFloat ? "+=" : "^="}),
                                    makeValue(c, array.type, c.pickLevel())});
  return true;
}

} // namespace streamexecutor::random
