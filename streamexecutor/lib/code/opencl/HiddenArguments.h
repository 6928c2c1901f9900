#pragma once

#include <streamexecutor/plugin/Abi.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace streamexecutor::detail {

/// A place where a kernel may fail.
struct FailureSite {
  std::string place; ///< "k.cu:7"
  std::string what;
};

/// What OpenCL C that came from CUDA takes after the source's own parameters, in this order. See
/// compiler/OpenClAbi.h.
struct HiddenArguments {
  std::size_t getCount() const noexcept {
    return variables.size() + (failures != nullptr) + hasDynamicShared + readsSharedSize;
  }

  std::string kernelName;
  std::vector<SeMemory *> variables; ///< The module owns them.
  /// Set if the kernel takes a FailureRecord, which then names one of these.
  std::shared_ptr<const std::vector<FailureSite>> failures;
  bool hasDynamicShared = false;
  bool readsSharedSize = false;
  /// On any platform: the kernel's own parameter that gets the stream's BadIndex.
  std::optional<std::uint32_t> badIndexParameter{};
};

} // namespace streamexecutor::detail
