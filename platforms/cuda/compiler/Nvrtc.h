/// \file
/// One run of NVRTC, with the prelude and the C headers that it lacks.
#pragma once

#include "cuda/compiler/Toolkit.h"

#include <map>

namespace streamexecutor::cuda {

struct NvrtcInput {
  std::string name;
  std::string text;
  std::vector<std::string> options;
  std::vector<std::string> nameExpressions;
  unsigned architecture = 0; ///< 90 for sm_90.
  bool relocatable = false;
};

/// Symbols by name expression.
using LoweredNames = std::map<std::string, std::string>;

struct NvrtcOutput {
  std::string cubin;
  /// Set only if the GPU is newer than NVRTC. The cubin is then for the newest that it knows.
  std::string ptx;
  LoweredNames loweredNames;
};

/// Loads NVRTC if need be. CompileFailed has the log.
Expected<NvrtcOutput> runNvrtc(const Toolkit &toolkit, const NvrtcInput &input);

} // namespace streamexecutor::cuda
