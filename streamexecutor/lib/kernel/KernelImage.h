#pragma once

#include <streamexecutor/MultiKernelLoaderSpec.h>

#include <string>
#include <variant>

namespace streamexecutor::detail {

/// One entry of a MultiKernelLoaderSpec.
struct KernelImage {
  std::string name;
  std::string format;
  ComputeCapability architecture; ///< The least that a device needs.
  /// An Error stands for code that could not be read. Without a format, every device reports it.
  std::variant<std::string, Source, HostCode, Error> code;
};

} // namespace streamexecutor::detail
