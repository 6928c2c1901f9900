/// \file
/// How a kernel of the arrays tells its stream of an index that is out of range. It cannot trap,
/// which would take a GPU's context down, so it writes a record that the stream reads later.
#pragma once

#include <cstdint>
#include <string_view>

namespace streamexecutor {
class KernelBase;
}

namespace streamexecutor::detail {

enum class IndexUse : std::uint32_t { Gather = 1, Scatter, ScatterAdd };

constexpr std::string_view getName(IndexUse use) noexcept {
  return use == IndexUse::Gather ? "gather" : use == IndexUse::Scatter ? "scatter" : "scatterAdd";
}

/// The thread that changes `use` from zero writes the rest. Its twin is in ArrayIndex.cuh.
struct BadIndex {
  IndexUse use;
  std::uint32_t isSigned;
  std::uint64_t position; ///< Among the indices.
  std::uint64_t index;
  std::uint64_t size; ///< Of the array that was indexed.
};

/// From now on, the memory parameter at `parameter` gets the stream's BadIndex in place of its
/// argument. It is for the library's own kernels, and is not exported.
void markChecksIndices(KernelBase &kernel, std::uint32_t parameter);

} // namespace streamexecutor::detail
