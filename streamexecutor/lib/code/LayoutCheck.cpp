#include "code/KernelFactory.h"

#include "code/Measure.h"
#include "code/TypeMatch.h"
#include "code/text/Directives.h"

#include <algorithm>
#include <map>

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

const TypeInfo &getLane(const TypeInfo &type) {
  return type.form == TypeForm::Vector ? *type.element : type;
}

/// Whether all of a struct's fields are numbers of one type, as a vector's are.
bool isLikeVector(const TypeInfo &type) {
  const std::span<const FieldInfo> fields = type.getFields();
  return fields[0].type->typeClass != TypeClass::Struct &&
         std::ranges::count(fields, fields[0].type, &FieldInfo::type) == std::ssize(fields);
}

/// The kind of number that the device has, or nothing if it may be the host's.
std::string_view describeOtherKind(const TypeInfo &host, FieldLayout::Number device) {
  const bool isFloat = getLane(host).typeClass == TypeClass::Float;
  const bool isVector = host.form == TypeForm::Vector;
  switch (device) {
  case FieldLayout::Number::Integer:
    return !isFloat ? "" : isVector ? "an integer vector of " : "an integer of ";
  case FieldLayout::Number::Float:
    return isFloat ? "" : isVector ? "a floating-point vector of " : "a floating-point number of ";
  case FieldLayout::Number::Half:
    return host.form == TypeForm::Half ? "" : "a __half of ";
  case FieldLayout::Number::BFloat:
    return host.form == TypeForm::BFloat ? "" : "an __nv_bfloat16 of ";
  default:
    return "";
  }
}

class Layouts {
public:
  /// Lists `type` and what is in it, each part before its whole.
  void add(const StructUse &use, const TypeInfo &type, const std::string &path, std::size_t offset,
           bool isOptional) {
    if (type.getFields) {
      std::vector<FieldInfo> fields(type.getFields().begin(), type.getFields().end());
      std::ranges::stable_sort(fields, {}, &FieldInfo::offset);
      const bool mayBeVector = !path.empty() && isLikeVector(type);
      if (mayBeVector)
        lanes_.emplace_back(fields_.size(), fields.size());
      for (const FieldInfo &field : fields)
        add(use, *field.type, path + (path.empty() ? "" : ".") + std::string(field.name),
            offset + field.offset, isOptional || mayBeVector);
    } else if (type.form == TypeForm::Array) {
      add(use, *type.element, path + "[0]", offset, isOptional || !getInnermost(type).getFields);
    }
    const TypeInfo &lane = getLane(type);
    const bool isNumber = (lane.typeClass == TypeClass::Integer && !lane.isEnum) ||
                          lane.typeClass == TypeClass::Float;
    const bool isProbed = (isNumber && (lane.bytes == 4 || lane.bytes == 8)) ||
                          lane.form == TypeForm::Half || lane.form == TypeForm::BFloat;
    queries_.push_back({use.deviceName, path, isProbed ? lane.bytes : 0, isOptional,
                        type.form == TypeForm::Vector ? ".x" : ""});
    fields_.push_back({&use, offset, &type});
  }

  std::span<const FieldQuery> getQueries() const { return queries_; }

  Error compare(std::vector<FieldLayout> layouts) const {
    // Names that agree only in part agree by chance: {x, y, w, h} may stand for a float4.
    for (const auto &[first, count] : lanes_) {
      const std::span<FieldLayout> lanes = std::span(layouts).subspan(first, count);
      if (std::ranges::count(lanes, FieldLayout::State::Unknown, &FieldLayout::state) != 0)
        std::ranges::fill(lanes, FieldLayout{});
    }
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

    const std::string_view kind =
        device.bytes == host.type->bytes ? describeOtherKind(*host.type, device.number) : "";
    if (device.offset == host.offset && device.bytes == host.type->bytes && kind.empty())
      return {};
    return fmt::format("field '{}' of {} differs: the host has {} ({} bytes) at offset {}; the "
                       "device code's {} has {}{} bytes at offset {}",
                       path, use.host->name, getDisplayName(*host.type), host.type->bytes,
                       host.offset, use.deviceName, kind, device.bytes, device.offset);
  }

  std::vector<FieldQuery> queries_;
  std::vector<HostField> fields_;
  /// The first field and the number of fields of each struct that may stand for a vector.
  std::vector<std::pair<std::size_t, std::size_t>> lanes_;
};

/// What shows that a kernel or function belongs to a unit, from the surest sign down.
enum class Evidence { Exported, Defined, Mentioned, None };

/// Whether `text` starts with a list of parameters and a body.
bool startsDefinition(std::string_view text) {
  const auto skipSpace = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n\\"), text.size()));
  };
  skipSpace();
  if (!text.starts_with('('))
    return false;
  int depth = 0;
  do {
    depth += (text[0] == '(') - (text[0] == ')');
    text.remove_prefix(1);
  } while (depth != 0 && !text.empty());
  skipSpace();
  return text.starts_with('{');
}

Evidence findEvidence(const TranslationUnit &unit, std::string_view name) {
  if (std::ranges::count(unit.functions, name, &SourceData::Function::name) != 0 ||
      std::ranges::count(unit.kernels, name) != 0)
    return Evidence::Exported;
  name = name.substr(0, name.find('<'));
  name.remove_prefix(name.rfind(':') + 1);
  Evidence evidence = Evidence::None;
  for (std::string_view text = unit.text; !text.empty();) {
    const std::string_view word = leadingIdentifier(text);
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    if (word != name)
      continue;
    if (startsDefinition(text))
      return Evidence::Defined;
    evidence = Evidence::Mentioned;
  }
  return evidence;
}

std::multimap<Evidence, const TranslationUnit *> rankUnits(const LoadedModule &module,
                                                           std::string_view name) {
  std::multimap<Evidence, const TranslationUnit *> units;
  for (const auto &unit : module.getUnits())
    units.emplace(module.getUnits().size() == 1 ? Evidence::None : findEvidence(*unit, name),
                  unit.get());
  return units;
}

} // namespace

Error checkLayouts(const LoadedModule &module, std::string_view name, const SignatureCheck &check) {
  if (check.structs.empty() ||
      (!module.device.api.compiler.measure && module.device.cudaRoute == CudaRoute::Plugin))
    return check.error;
  Layouts layouts;
  for (auto use = check.structs.begin(); use != check.structs.end(); ++use) {
    const bool isNew = std::none_of(check.structs.begin(), use, [&](const StructUse &earlier) {
      return earlier.host == use->host && earlier.deviceName == use->deviceName;
    });
    if (isNew)
      layouts.add(*use, *use->host, "", 0, false);
  }

  // Objects may each have their own struct of one name, so only the likeliest are asked.
  std::optional<Evidence> checked;
  for (const auto &[evidence, unit] : rankUnits(module, name)) {
    if (checked && (evidence != *checked || evidence == Evidence::None))
      break;
    const auto measured = measureFields(module.device, *unit, layouts.getQueries());
    if (measured) {
      if (Error error = layouts.compare(*measured))
        return error;
      checked = evidence;
      continue;
    }
    const Error error = measured.takeError();
    if (error.getCode() != ErrorCode::NotFound && error.getCode() != ErrorCode::Unsupported)
      return addContext(
          fmt::format("measuring the structs of '{}' on {}", name, module.device.id()), error);
  }
  return check.error;
}

} // namespace streamexecutor::detail
