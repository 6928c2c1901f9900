#include "code/TypeMatch.h"

#include "support/Text.h"

#include <charconv>

namespace streamexecutor::detail {
namespace {

void dropPrefix(std::string_view &text, std::string_view prefix) {
  if (text.starts_with(prefix))
    text.remove_prefix(prefix.size());
}

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
}

/// One side may hold the bits of these in whatever it likes.
bool isSmallFloat(const DeviceParameter &type) {
  return (type.typeClass == TypeClass::Float && type.bytes == 2) ||
         mentions(type.typeName, {"__half", "__nv_bfloat16", "__nv_fp"});
}

/// Whether one side has a half and the other a bfloat16.
bool formatsDiffer(const TypeInfo &host, std::string_view name, const TypeInfo *hostType) {
  const TypeForm other = hostType ? hostType->form : TypeForm::Plain;
  if (host.form == TypeForm::Half)
    return other == TypeForm::BFloat || mentions(name, {"nv_bfloat16"});
  return host.form == TypeForm::BFloat &&
         (other == TypeForm::Half || name == "half" || mentions(name, {"__half"}));
}

/// Whether a struct may be no more than a wrapper around one such scalar.
bool mayWrap(const TypeInfo &type, const DeviceParameter &scalar) {
  if (type.element)
    return type.element->bytes == type.bytes && typesMatch(*type.element, scalar);
  if (!type.getFields)
    return type.alignment == type.bytes;
  const std::span<const FieldInfo> fields = type.getFields();
  return fields.size() == 1 && typesMatch(*fields[0].type, scalar);
}

/// Whether all the scalars in `type` are those of a built-in vector.
bool holdsOnly(const TypeInfo &type, const BuiltinType &vector) {
  if (type.typeClass != TypeClass::Struct)
    return type.bytes == vector.elementBytes &&
           (type.typeClass == vector.typeClass ||
            (type.typeClass == TypeClass::Float && type.bytes == 2));
  if (type.element)
    return holdsOnly(*type.element, vector);
  return !type.getFields || std::ranges::all_of(type.getFields(), [&](const FieldInfo &field) {
    return holdsOnly(*field.type, vector);
  });
}

bool structsMatch(const TypeInfo &host, const DeviceParameter &device) {
  const std::optional<BuiltinType> vector = parseBuiltinType(device.typeName);
  if (vector && vector->lanes != 0)
    return vector->elementBytes == 2 && vector->typeClass == TypeClass::Float
               ? true
               : holdsOnly(host, *vector);
  const TypeInfo *other = device.hostType;
  if (!other || !other->getFields || !host.getFields)
    return true;
  return std::ranges::equal(host.getFields(), other->getFields(), [](auto &a, auto &b) {
    return a.offset == b.offset && typesMatch(*a.type, asDeviceType(*b.type));
  });
}

/// "__global const float" and "float const" give "float".
std::string_view dropQualifiers(std::string_view name) {
  static constexpr std::string_view qualifiers[] = {
      "const",    "volatile", "restrict", "__restrict", "__restrict__", "SE_GLOBAL", "global",
      "__global", "local",    "__local",  "constant",   "__constant",   "private",   "__private"};
  name = trim(name);
  const std::string_view first = name.substr(0, name.find(' '));
  if (std::ranges::count(qualifiers, first) != 0)
    return dropQualifiers(name.substr(first.size()));
  const std::string_view last = name.substr(name.find_last_of(" *&") + 1);
  if (std::ranges::count(qualifiers, last) != 0)
    return dropQualifiers(name.substr(0, name.size() - last.size()));
  return name;
}

/// Compares with a type of which only the spelling is known. A name that is not built in may be
/// a typedef of anything.
bool matchesSpelling(const TypeInfo &host, std::string_view name) {
  name = dropQualifiers(name);
  if (name == "void")
    return host.typeClass == TypeClass::Void;
  if (name.ends_with('*') || name.ends_with('&')) {
    if (host.typeClass != TypeClass::Pointer)
      return typesMatch(host, {{}, TypeClass::Pointer, sizeof(void *), {}});
    name.remove_suffix(name.ends_with("&&") ? 2 : 1);
    return !host.element || dropQualifiers(name) == "void" || matchesSpelling(*host.element, name);
  }
  const std::optional<BuiltinType> builtin = parseBuiltinType(name);
  if (!builtin)
    return !formatsDiffer(host, name, nullptr);
  if (builtin->lanes == 0)
    return typesMatch(host, {{}, builtin->typeClass, builtin->elementBytes, std::string(name)});
  // OpenCL pads a vector of three to four, and the spelling does not tell the language.
  const bool isPadded = builtin->lanes == 3 && host.bytes == 4 * builtin->elementBytes;
  const std::size_t bytes = isPadded ? host.bytes : builtin->lanes * builtin->elementBytes;
  return typesMatch(host, {{}, TypeClass::Struct, bytes, std::string(name)});
}

/// Compares with a spelling such as "double (*)(double, int)", as far as it has built-in types.
bool functionsMatch(const TypeInfo &host, const DeviceParameter &device) {
  const std::span<const TypeInfo *const> signature = host.getSignature();
  if (device.hostType && device.hostType->getSignature) {
    return std::ranges::equal(signature, device.hostType->getSignature(),
                              [](auto *a, auto *b) { return typesMatch(*a, asDeviceType(*b)); });
  }
  const std::string_view name = device.typeName;
  const std::size_t star = name.find("(*)(");
  if (star == name.npos || !name.ends_with(')'))
    return true;
  std::string_view list = name.substr(star + 4, name.size() - star - 5);
  if (list.find_first_of("(<.") != list.npos)
    return true;

  std::vector<std::string_view> names{trim(name.substr(0, star))};
  while (!list.empty() && list != "void") {
    const std::size_t comma = std::min(list.find(','), list.size());
    names.push_back(trim(list.substr(0, comma)));
    list.remove_prefix(std::min(comma + 1, list.size()));
  }
  return std::ranges::equal(signature, names, [](const TypeInfo *type, std::string_view part) {
    return matchesSpelling(*type, part);
  });
}

} // namespace

std::optional<BuiltinType> parseBuiltinType(std::string_view name) {
  using enum TypeClass;
  static constexpr std::pair<std::string_view, BuiltinType> scalars[] = {
      {"char", {Integer, 1, 0}}, {"short", {Integer, 2, 0}},    {"int", {Integer, 4, 0}},
      {"long", {Integer, 8, 0}}, {"longlong", {Integer, 8, 0}}, {"long long", {Integer, 8, 0}},
      {"half", {Float, 2, 0}},   {"float", {Float, 4, 0}},      {"double", {Float, 8, 0}}};
  for (const std::string_view prefix : {"struct ", "::", "unsigned ", "signed ", "u"})
    dropPrefix(name, prefix);
  const std::string_view stem = name.substr(0, name.find_first_of("123456789"));
  for (auto [scalar, type] : scalars) {
    if (stem != scalar)
      continue;
    const char *end = name.data() + name.size();
    if (std::from_chars(name.data() + stem.size(), end, type.lanes).ptr == end && type.lanes <= 16)
      return type;
  }
  return std::nullopt;
}

bool typesMatch(const TypeInfo &host, const DeviceParameter &device) {
  using enum TypeClass;
  if (host.typeClass == Void || device.typeClass == Void)
    return host.typeClass == device.typeClass;
  if (device.bytes != 0 && device.bytes != host.bytes)
    return false;
  if (formatsDiffer(host, dropQualifiers(device.typeName), device.hostType))
    return false;
  if (device.typeClass == Unknown || isSmallFloat(device) ||
      (host.typeClass == Float && host.bytes == 2))
    return true;

  switch (host.typeClass) {
  case Function:
    // Where there are no function pointers, the value is an index.
    return device.typeClass == Function
               ? functionsMatch(host, device)
               : device.typeClass == Integer || device.typeClass == Pointer;
  case Pointer:
    return device.typeClass == Pointer || device.typeClass == Integer;
  case Struct:
    return device.typeClass == Struct ? structsMatch(host, device) : mayWrap(host, device);
  default:
    if (device.typeClass != Struct)
      return device.typeClass == host.typeClass;
    if (device.hostType)
      return mayWrap(*device.hostType, asDeviceType(host));
    if (const std::optional<BuiltinType> vector = parseBuiltinType(device.typeName))
      return holdsOnly(host, *vector);
    return mentions(device.typeName, {"atomic<", "atomic_"});
  }
}

DeviceParameter asDeviceType(const TypeInfo &type) {
  return {KernelArgumentType::VALUE, type.typeClass, type.bytes, std::string(getDisplayName(type)),
          &type};
}

std::string_view getDisplayName(const TypeInfo &type) {
  std::string_view name = type.name;
  dropPrefix(name, "streamexecutor::");
  return name;
}

} // namespace streamexecutor::detail
