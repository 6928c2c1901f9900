/// \file
/// The toolkit's headers that the device library stands in for.
#pragma once

#include <string_view>

namespace streamexecutor::compiler {

struct Header {
  std::string_view name; ///< As an #include spells it.
  std::string_view text;
};

/// For the headers of the host's API. se-compile prefers a toolkit's own.
inline constexpr std::string_view runtimeTypes = "#include <RuntimeTypes.cuh>\n";

/// The prelude already has what the empty ones declare.
inline constexpr Header toolkitHeaders[] = {
    {"cooperative_groups.h", "#include <CooperativeGroups.cuh>\n"},
    {"cooperative_groups/reduce.h", "#include <CooperativeGroups.cuh>\n"},
    {"cooperative_groups/scan.h", "#include <CooperativeGroups.cuh>\n"},
    {"cooperative_groups/memcpy_async.h", "#include <CooperativeGroups.cuh>\n"},
    {"cuComplex.h", "#include <Complex.cuh>\n"},
    {"math_constants.h", "#include <MathConstants.cuh>\n"},
    {"cuda_bf16.h", "#include <Bf16.cuh>\n"},
    {"cuda_fp16.h", "#include <Fp16.cuh>\n"},
    {"builtin_types.h", runtimeTypes},
    {"cuda.h", runtimeTypes},
    {"cuda_runtime.h", runtimeTypes},
    {"cuda_runtime_api.h", runtimeTypes},
    {"driver_types.h", runtimeTypes},
    {"device_functions.h", ""},
    {"device_launch_parameters.h", ""},
    {"device_atomic_functions.h", ""},
    {"device_double_functions.h", ""},
    {"math_functions.h", ""},
    {"streamexecutor/DeviceCode.h", ""},
    {"vector_functions.h", ""},
    {"vector_types.h", ""},
};

} // namespace streamexecutor::compiler
