#include "code/Signature.h"

#include "code/TypeMatch.h"
#include "support/Errors.h"

namespace streamexecutor::detail {
namespace {

using enum KernelArgumentType;

std::string describeType(std::string_view name, std::size_t bytes) {
  if (bytes == 0)
    return std::string(name);
  return fmt::format("{} ({} byte{})", name, bytes, bytes == 1 ? "" : "s");
}

std::string describeParameter(KernelArgumentType kind, const std::string &type) {
  if (kind == VALUE)
    return type;
  return fmt::format("{} memory of {}", kind == GLOBAL_DEVICE_MEMORY ? "device" : "shared", type);
}

std::string describe(const ParameterInfo &host) {
  return describeParameter(host.kind, describeType(getDisplayName(*host.type), host.type->bytes));
}

std::string describe(const DeviceParameter &device) {
  static constexpr std::string_view classes[] = {
      "an unknown type", "void",      "an integer", "a floating-point number",
      "a struct",        "a pointer", "a function"};
  const std::string_view name =
      device.typeName.empty() ? classes[static_cast<int>(device.typeClass)] : device.typeName;
  return describeParameter(device.kind.value_or(VALUE), describeType(name, device.bytes));
}

template <typename List> std::string describeAll(const List &parameters) {
  std::string text;
  for (const auto &parameter : parameters)
    text += (text.empty() ? "" : ", ") + describe(parameter);
  return text.empty() ? text : " [" + text + "]";
}

bool elementsMatch(const TypeInfo *host, const DeviceParameter &device) {
  return !host || host->typeClass == TypeClass::Void || device.typeClass == TypeClass::Void ||
         typesMatch(*host, device);
}

/// A binary shows the bytes that are passed, and at most whether they are floating-point.
bool matchesBinary(const ParameterInfo &host, const DeviceParameter &device) {
  const bool isValue = host.kind == VALUE;
  if (device.bytes != 0 && device.bytes != (isValue ? host.type->bytes : sizeof(void *)))
    return false;
  if (!isValue)
    return device.typeClass != TypeClass::Float;
  return host.type->typeClass == TypeClass::Struct || device.typeClass == TypeClass::Struct ||
         typesMatch(*host.type, device);
}

bool matches(const ParameterInfo &host, const DeviceParameter &device, SignatureRules rules) {
  if (!device.kind)
    return matchesBinary(host, device);
  if (host.kind == VALUE && device.kind == VALUE)
    return typesMatch(*host.type, device);
  if (host.kind == VALUE) {
    if (device.kind != GLOBAL_DEVICE_MEMORY || !(rules.hasAddresses || device.hostType))
      return false;
    if (host.type->typeClass == TypeClass::Function)
      return device.typeClass == TypeClass::Void || device.typeClass == TypeClass::Unknown;
    return host.type->typeClass == TypeClass::Pointer && elementsMatch(host.type->element, device);
  }
  // A host kernel takes both kinds of memory as plain pointers.
  const bool sameKind = host.kind == device.kind || (device.hostType && device.kind != VALUE);
  return sameKind && elementsMatch(host.type, device);
}

std::string_view getAdvice(const TypeInfo &host, const DeviceParameter &device) {
  const std::optional<BuiltinType> vector = parseBuiltinType(device.typeName);
  if (vector && vector->lanes == 3 && device.bytes == 4 * vector->elementBytes &&
      host.bytes == 3 * vector->elementBytes)
    return "; OpenCL pads a vector of three to four, so pass one of four";
  return "";
}

/// Checks one parameter, and notes a described struct in it.
Error checkParameter(const std::string &place, const ParameterInfo &host,
                     const DeviceParameter &device, SignatureRules rules,
                     std::vector<StructUse> &structs) {
  const bool isPointer = host.kind == VALUE && host.type->typeClass == TypeClass::Pointer;
  const TypeInfo *type = isPointer ? host.type->element : host.type;
  const bool isNamedStruct = device.kind && !device.hostType && !device.typeName.empty() &&
                             device.typeClass == TypeClass::Struct &&
                             !parseBuiltinType(device.typeName);
  const bool hasLayout = type && type->getFields && isNamedStruct;
  if (hasLayout)
    structs.push_back({place, type, device.typeName});
  if (matches(host, device, rules))
    return Error::success();
  if (hasLayout && host.kind != device.kind)
    structs.pop_back();
  return fail(ErrorCode::SignatureMismatch, "{}: the host passes {}; the device code takes {}{}",
              place, describe(host), describe(device), getAdvice(*host.type, device));
}

/// For each parameter of the device code, the index of the host's.
std::vector<std::uint32_t> findPassedParameters(std::span<const ParameterInfo> host,
                                                SignatureRules rules) {
  std::vector<std::uint32_t> passed;
  for (std::uint32_t index = 0; index < host.size(); ++index) {
    if (!rules.implicitShared || host[index].kind != SHARED_DEVICE_MEMORY)
      passed.push_back(index);
  }
  return passed;
}

bool mayBeWritten(MemoryAccess host, MemoryAccess code) {
  return (code == MemoryAccess::Unknown ? host : code) != MemoryAccess::ReadOnly;
}

} // namespace

DeviceParameter readParameter(const SeParameter &parameter) {
  DeviceParameter result;
  if (parameter.kind <= SE_ARGUMENT_SHARED)
    result.kind = static_cast<KernelArgumentType>(parameter.kind);
  if (parameter.typeClass <= SE_TYPE_FUNCTION)
    result.typeClass = static_cast<TypeClass>(parameter.typeClass);
  if (parameter.access == SE_ACCESS_READ_ONLY)
    result.access = MemoryAccess::ReadOnly;
  else if (parameter.access == SE_ACCESS_WRITABLE)
    result.access = MemoryAccess::Writable;
  result.bytes = parameter.typeBytes;
  result.typeName = parameter.typeName ? parameter.typeName : "";
  return result;
}

std::vector<DeviceParameter> describeHostKernel(std::span<const ParameterInfo> parameters) {
  std::vector<DeviceParameter> result;
  for (const ParameterInfo &parameter : parameters) {
    DeviceParameter &described = result.emplace_back(asDeviceType(*parameter.type));
    described.kind = parameter.kind;
    described.access = parameter.access;
  }
  return result;
}

SignatureCheck checkKernelSignature(std::string_view name, std::span<const ParameterInfo> host,
                                    std::span<const DeviceParameter> device, SignatureRules rules) {
  const std::vector<std::uint32_t> passed = findPassedParameters(host, rules);
  SignatureCheck check;
  if (passed.size() != device.size()) {
    check.error =
        fail(ErrorCode::SignatureMismatch,
             "kernel '{}': the host passes {} parameter{}{}{}; the device code takes {}{}", name,
             passed.size(), passed.size() == 1 ? "" : "s",
             passed.size() == host.size() ? "" : " besides shared memory", describeAll(host),
             device.size(), describeAll(device));
  }
  for (std::size_t i = 0; i < device.size() && !check.error; ++i) {
    check.error = checkParameter(fmt::format("kernel '{}', parameter {}", name, passed[i] + 1),
                                 host[passed[i]], device[i], rules, check.structs);
  }
  return check;
}

std::vector<std::uint32_t> findWrittenParameters(std::span<const ParameterInfo> host,
                                                 std::span<const DeviceParameter> device,
                                                 SignatureRules rules) {
  const std::vector<std::uint32_t> passed = findPassedParameters(host, rules);
  std::vector<std::uint32_t> written;
  for (std::size_t i = 0; i < passed.size(); ++i) {
    const ParameterInfo &parameter = host[passed[i]];
    const MemoryAccess code = device.empty() ? MemoryAccess::Unknown : device[i].access;
    if (parameter.kind == GLOBAL_DEVICE_MEMORY && mayBeWritten(parameter.access, code))
      written.push_back(passed[i]);
  }
  return written;
}

SignatureCheck checkFunctionSignature(std::string_view name, std::span<const TypeInfo *const> host,
                                      std::span<const DeviceParameter> device) {
  SignatureCheck check;
  if (host.size() != device.size()) {
    check.error = fail(ErrorCode::SignatureMismatch,
                       "function '{}': the host's signature has {} parameter{}; the device code "
                       "takes {}{}",
                       name, host.size() - 1, host.size() == 2 ? "" : "s", device.size() - 1,
                       describeAll(device.subspan(1)));
  }
  for (std::size_t i = 0; i < device.size() && !check.error; ++i) {
    const ParameterInfo parameter{VALUE, host[i]};
    const std::string place = i == 0 ? fmt::format("function '{}', result", name)
                                     : fmt::format("function '{}', parameter {}", name, i);
    check.error = checkParameter(place, parameter, device[i], {false, true}, check.structs);
    if (check.error && i == 0) {
      check.error =
          fail(ErrorCode::SignatureMismatch, "{}: the host expects {}; the device code returns {}",
               place, describe(parameter), describe(device[i]));
    }
  }
  return check;
}

} // namespace streamexecutor::detail
