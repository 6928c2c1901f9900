#pragma once

#include "code/opencl/HiddenArguments.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::detail {

/// What se-compile says of its OpenCL C, in a bundle's `extra`. See compiler/OpenClAbi.h.
struct Manifest {
  struct Kernel {
    std::vector<std::size_t> variables;
    bool mayFail;
    bool hasDynamicShared;
    bool readsSharedSize;
    std::uint64_t maxThreads;
    std::uint64_t privateBytes;
  };
  struct Variable {
    std::uint64_t bytes;
    std::string_view start; ///< Zeros follow. It points into the bundle.
  };

  /// Every index in the result, and in the bundle's symbols, is within its list.
  static Expected<Manifest> read(const kit::CodeBundle &bundle);

  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
  std::shared_ptr<const std::vector<FailureSite>> failures;
};

} // namespace streamexecutor::detail
