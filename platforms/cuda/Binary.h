/// \file
/// Cubins and fatbins. The driver takes them without a length and trusts their headers, so these
/// are checked against the byte count first.
#pragma once

#include <streamexecutor/Error.h>

#include <cstdint>
#include <map>
#include <string_view>

namespace streamexecutor::cuda {

/// InvalidArgument unless `bytes` is a cubin or fatbin whose parts all lie inside it.
Error validateBinary(std::string_view bytes);

/// What a cubin defines. The views point into its bytes.
struct CubinSymbol {
  enum class Kind { Kernel, Function, Variable };
  Kind kind = Kind::Variable;
  bool weak = false;
  bool local = false;
  std::string_view data; ///< A variable's initial value. Empty if it has none.
};
using CubinSymbols = std::map<std::string_view, CubinSymbol>;

Expected<CubinSymbols> readSymbols(std::string_view cubin);

} // namespace streamexecutor::cuda
