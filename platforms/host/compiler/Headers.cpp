#include "host/compiler/Headers.h"

#include <algorithm>

namespace streamexecutor::host {
namespace {

constexpr std::string_view groups = "#include <CooperativeGroups.cuh>\n";

constexpr Header headers[] = {
    {
        "Prelude.cuh",
#include "Prelude.cuh.inc"
    },
    {
        "Library.cuh",
#include "Library.cuh.inc"
    },
    {
        "MathMacros.cuh",
#include "MathMacros.cuh.inc"
    },
    {
        "VectorTypes.cuh",
#include "VectorTypes.cuh.inc"
    },
    {
        "Threads.cuh",
#include "Threads.cuh.inc"
    },
    {
        "Launch.cuh",
#include "Launch.cuh.inc"
    },
    {
        "Math.cuh",
#include "Math.cuh.inc"
    },
    {
        "Intrinsics.cuh",
#include "Intrinsics.cuh.inc"
    },
    {
        "Atomics.cuh",
#include "Atomics.cuh.inc"
    },
    {
        "Warp.cuh",
#include "Warp.cuh.inc"
    },
    {
        "CooperativeGroups.cuh",
#include "CooperativeGroups.cuh.inc"
    },
    {
        "MathConstants.cuh",
#include "MathConstants.cuh.inc"
    },
    {
        "streamexecutor/plugin/Abi.h",
#include "Abi.h.inc"
    },
    {
        "streamexecutor/detail/HostScheduler.h",
#include "HostScheduler.h.inc"
    },
    // The prelude already has what the empty ones declare.
    {"cooperative_groups.h", groups},
    {"cooperative_groups/reduce.h", groups},
    {"cooperative_groups/scan.h", groups},
    {"math_constants.h", "#include <MathConstants.cuh>\n"},
    {"cuda.h", ""},
    {"cuda_runtime.h", ""},
    {"cuda_runtime_api.h", ""},
    {"device_functions.h", ""},
    {"device_launch_parameters.h", ""},
    {"vector_functions.h", ""},
    {"vector_types.h", ""},
};

constexpr std::string_view independentHeaders[] = {
    "assert.h", "cassert",  "float.h", "cfloat",    "limits.h",    "climits", "stddef.h",
    "cstddef",  "stdint.h", "cstdint", "stdbool.h", "type_traits", "limits",  "utility"};

} // namespace

std::span<const Header> getHeaders() { return headers; }

bool isSelfContained(std::string_view name) {
  return std::ranges::find(headers, name, &Header::name) != std::end(headers) ||
         std::ranges::find(independentHeaders, name) != std::end(independentHeaders);
}

std::string getIncludedName(const common::Token &token) {
  const std::string_view text = token.text;
  if (token.kind != common::TokenKind::Directive || !text.starts_with("include"))
    return {};
  const std::size_t open = text.find_first_of("<\"");
  // The preprocessor has put a space between each two tokens.
  std::string name(text.substr(open + 1, text.find_first_of(">\"", open + 1) - open - 1));
  std::erase(name, ' ');
  return name;
}

} // namespace streamexecutor::host
