/// \file
/// Turns CUDA C++ into bundles that hold the code, its names and its signatures. It needs neither
/// a driver nor a GPU.
#pragma once

#include "cuda/compiler/Nvrtc.h"
#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::cuda {

inline constexpr std::string_view sourceFormat = "cuda-c++";
/// Packed kit::CodeBundles. A function's symbol is that of a variable which holds its address.
inline constexpr std::string_view moduleFormat = "cuda-module";
inline constexpr std::string_view objectFormat = "cuda-object";
/// A module or object from se-compile, for source that NVRTC has refused.
inline constexpr std::string_view ptxBundleFormat = "ptx-bundle";

/// In the flags of a kernel whose parameters are known.
inline constexpr std::uint64_t hasSignature = 1;

/// A kernel of which only the symbol is known, under the name that source would use for it.
kit::Symbol nameKernel(std::string_view symbol);

/// se-compile knows every kernel's parameters, but nothing of the flag for that.
void markSignatures(kit::CodeBundle &ptxBundle);

class Compiler {
public:
  /// `architecture` is 90 for sm_90.
  Compiler(Toolkit toolkit, unsigned architecture)
      : toolkit_(std::move(toolkit)), architecture_(architecture) {}

  /// Loads no library.
  std::string getIdentity() const;
  Expected<plugin::Code> compile(const SeSource &source) const;
  Expected<std::vector<plugin::FieldLayout>>
  measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const;
  Expected<plugin::Code> link(std::span<const std::string_view> objects) const;

private:
  NvrtcInput makeInput(const SeSource &source, std::string_view text) const;

  Toolkit toolkit_;
  unsigned architecture_;
};

} // namespace streamexecutor::cuda
