/// \file
/// Reads a source's options, which may be nvcc's or already those of GCC and Clang.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace streamexecutor::kit {

struct NvccOption {
  std::string_view name;  ///< The long one, such as "--fmad". Empty if it is not nvcc's.
  std::string_view value; ///< Without a name, the whole option.
};

/// The list ends with a null, and may itself be null. The result points into it.
std::vector<NvccOption> parseNvccOptions(const char *const *options);

/// The same for GCC or Clang, without those that concern only a GPU.
std::vector<std::string> toClangOptions(std::span<const NvccOption> options);

} // namespace streamexecutor::kit
