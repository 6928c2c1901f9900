/// \file
/// Compares the types that the host passes with those that device code takes.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/detail/ParameterInfo.h>
#include <streamexecutor/plugin/Abi.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace streamexecutor::detail {

/// A parameter as device code declares it. See SeParameter.
struct DeviceParameter {
  std::optional<KernelArgumentType> kind; ///< Absent where only the parameter's size shows.
  TypeClass typeClass = TypeClass::Unknown;
  std::size_t bytes = 0;
  std::string typeName;
  const TypeInfo *hostType = nullptr; ///< Set for a typed host kernel.
  MemoryAccess access = MemoryAccess::Unknown;
};

DeviceParameter readParameter(const SeParameter &parameter);
std::vector<DeviceParameter> describeHostKernel(std::span<const ParameterInfo> parameters);

/// A described struct whose fields are still to be compared with the device code's.
struct StructUse {
  std::string place; ///< "kernel 'step', parameter 2"
  const TypeInfo *host;
  std::string deviceName;
};

struct SignatureRules {
  bool implicitShared = false; ///< SE_KERNEL_IMPLICIT_SHARED
  bool hasAddresses = false;   ///< A pointer value may be passed for memory.
};

struct SignatureCheck {
  Error error; ///< SignatureMismatch for the first parameter that differs.
  /// The structs up to that parameter, whose fields may tell more than their sizes did.
  std::vector<StructUse> structs;
};

/// Messages count parameters from 1.
SignatureCheck checkKernelSignature(std::string_view name, std::span<const ParameterInfo> host,
                                    std::span<const DeviceParameter> device, SignatureRules rules);

/// The indices of the host's memory parameters that a launch may write: the device code decides,
/// and the host's type where the code does not show it. `device` has passed
/// checkKernelSignature, or is empty if the code has no signature.
std::vector<std::uint32_t> findWrittenParameters(std::span<const ParameterInfo> host,
                                                 std::span<const DeviceParameter> device,
                                                 SignatureRules rules);

/// Each list is the function's result and then its parameters.
SignatureCheck checkFunctionSignature(std::string_view name, std::span<const TypeInfo *const> host,
                                      std::span<const DeviceParameter> device);

} // namespace streamexecutor::detail
