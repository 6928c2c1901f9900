/// \file
/// Whether a host type and a device type mean the same bytes.
#pragma once

#include "code/Signature.h"

namespace streamexecutor::detail {

/// What the name of a built-in scalar or vector type says: "unsigned int", "float3".
struct BuiltinType {
  TypeClass typeClass;
  std::size_t elementBytes;
  std::size_t lanes; ///< Zero for a scalar.
};
std::optional<BuiltinType> parseBuiltinType(std::string_view name);

/// False only if what is known of `device` contradicts `host`. The parameter's kind is ignored.
bool typesMatch(const TypeInfo &host, const DeviceParameter &device);

/// A host type in the role of a device's.
DeviceParameter asDeviceType(const TypeInfo &type);

/// A type's name for messages: "float3" and not "streamexecutor::float3".
std::string_view getDisplayName(const TypeInfo &type);

} // namespace streamexecutor::detail
