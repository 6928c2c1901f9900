#include "compile/LayoutCheck.h"

#include "compile/Measure.h"
#include "kernel/TypeMatch.h"

#include <algorithm>

namespace streamexecutor::detail {
namespace {

/// A struct, or something within it, as the host lays it out.
struct HostField {
  const StructUse *use;
  std::size_t offset;
  const TypeInfo *type;
};

const TypeInfo &getInnermost(const TypeInfo &type) {
  return type.form == TypeForm::Array ? getInnermost(*type.element) : type;
}

/// Whether all of a struct's fields are numbers of one type, as a vector's are.
bool isLikeVector(const TypeInfo &type) {
  const std::span<const FieldInfo> fields = type.getFields();
  return fields[0].type->typeClass != TypeClass::Struct &&
         std::ranges::count(fields, fields[0].type, &FieldInfo::type) == std::ssize(fields);
}

class Layouts {
public:
  /// Lists `type` and what is in it, each part before its whole.
  void add(const StructUse &use, const TypeInfo &type, const std::string &path, std::size_t offset,
           bool isOptional) {

    if (type.getFields) {
      std::vector<FieldInfo> fields(type.getFields().begin(), type.getFields().end());
      std::ranges::stable_sort(fields, {}, &FieldInfo::offset);
      for (const FieldInfo &field : fields)
        add(use, *field.type, path + (path.empty() ? "" : ".") + std::string(field.name),
            offset + field.offset, isOptional || (!path.empty() && isLikeVector(type)));
    } else if (type.form == TypeForm::Array) {
      add(use, *type.element, path + "[0]", offset, isOptional || !getInnermost(type).getFields);
    }
    const bool isNumber = (type.typeClass == TypeClass::Integer && !type.isEnum) ||
                          type.typeClass == TypeClass::Float;
    const bool isProbed = isNumber && (type.bytes == 4 || type.bytes == 8);
    queries_.push_back({use.deviceName, path, isProbed ? type.bytes : 0, isOptional});
    fields_.push_back({&use, offset, &type});
  }

  std::span<const FieldQuery> getQueries() const { return queries_; }

  Error compare(std::span<const FieldLayout> layouts) const {
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const std::string difference = describeDifference(fields_[i], queries_[i].path, layouts[i]);
      if (!difference.empty())
        return fail(ErrorCode::SignatureMismatch, "{}: {}", fields_[i].use->place, difference);
    }
    return Error::success();
  }

private:
  static std::string describeDifference(const HostField &host, const std::string &path,
                                        const FieldLayout &device) {
    const StructUse &use = *host.use;
    if (device.state == FieldLayout::State::Unknown)
      return {};
    if (device.state == FieldLayout::State::Missing)
      return fmt::format("the host's {} has a field '{}' at offset {}; the device code's {} has no "
                         "public field of that name",
                         use.host->name, path, host.offset, use.deviceName);
    if (path.empty()) {
      if (device.bytes == host.type->bytes)
        return {};
      return fmt::format(
          "the host passes {} ({} bytes); the device code takes {} ({} bytes), which "
          "has the same fields but another end",
          use.host->name, host.type->bytes, use.deviceName, device.bytes);
    }

    const bool isFloat = device.number == FieldLayout::Number::Float;
    const bool kindDiffers = device.number != FieldLayout::Number::Unknown &&
                             device.bytes == host.type->bytes &&
                             isFloat != (host.type->typeClass == TypeClass::Float);
    if (device.offset == host.offset && device.bytes == host.type->bytes && !kindDiffers)
      return {};
    const std::string_view kind = !kindDiffers ? ""
                                  : isFloat    ? "a floating-point number of "
                                               : "an integer of ";
    return fmt::format("field '{}' of {} differs: the host has {} ({} bytes) at offset {}; the "
                       "device code's {} has {}{} bytes at offset {}",
                       path, use.host->name, getDisplayName(*host.type), host.type->bytes,
                       host.offset, use.deviceName, kind, device.bytes, device.offset);
  }

  std::vector<FieldQuery> queries_;
  std::vector<HostField> fields_;
};

/// A module's units, with those that mention `name` first: it is defined in one of them.
std::vector<const TranslationUnit *> rankUnits(const LoadedModule &module, std::string_view name) {
  name = name.substr(0, name.find('<'));
  name.remove_prefix(name.rfind(':') + 1);
  std::vector<const TranslationUnit *> units;
  for (const auto &unit : module.getUnits())
    units.push_back(unit.get());
  std::stable_partition(units.begin(), units.end(),
                        [&](auto *u) { return u->text.find(name) != name.npos; });
  return units;
}

} // namespace

Error checkLayouts(const LoadedModule &module, std::string_view name, const SignatureCheck &check) {
  if (check.structs.empty() || !module.device.api.compiler.measure)
    return check.error;
  Layouts layouts;
  for (auto use = check.structs.begin(); use != check.structs.end(); ++use) {
    const bool isNew = std::none_of(check.structs.begin(), use, [&](const StructUse &earlier) {
      return earlier.host == use->host && earlier.deviceName == use->deviceName;
    });
    if (isNew)
      layouts.add(*use, *use->host, "", 0, false);
  }

  for (const TranslationUnit *unit : rankUnits(module, name)) {
    const auto measured = measureFields(module.device, *unit, layouts.getQueries());
    if (measured) {
      const Error error = layouts.compare(*measured);
      return error ? error : check.error;
    }
    const Error error = measured.takeError();
    if (error.getCode() != ErrorCode::NotFound && error.getCode() != ErrorCode::Unsupported)
      return addContext(
          fmt::format("measuring the structs of '{}' on {}", name, module.device.id()), error);
  }
  return check.error;
}

} // namespace streamexecutor::detail
