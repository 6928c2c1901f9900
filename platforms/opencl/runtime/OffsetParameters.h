/// \file
/// Gives the kernels in NVIDIA's PTX a parameter for the offset of each pointer, so that a slice
/// can be passed as its whole buffer and an offset, with no sub-buffer.
///
///     .entry k(                                .entry k(
///       .param .u64 .ptr .global k_param_0       .param .u64 .ptr .global k_param_0,
///                                                .param .u64 k_param_0_offset
///     )                                        )
///     ld.param.u64 %rd1, [k_param_0];          ld.param.u64 %se_pointer, [k_param_0];
///                                              ld.param.u64 %se_offset, [k_param_0_offset];
///                                              add.u64 %rd1, %se_pointer, %se_offset;
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace streamexecutor::opencl {

/// The indices of a kernel's pointers that have offsets. These follow its own parameters, in order.
using OffsetPointers = std::vector<std::uint32_t>;

struct PtxWithOffsets {
  std::string text;
  std::map<std::string, OffsetPointers> byKernel; ///< Only the kernels that have changed.
};

/// A pointer gets no offset if that would pass `maxParameterBytes`, or if the kernel reads it in
/// some other way than by loading an integer.
PtxWithOffsets addOffsetParameters(std::string_view ptx, std::size_t maxParameterBytes);

} // namespace streamexecutor::opencl
