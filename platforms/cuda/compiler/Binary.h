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

/// Whether `bytes` starts as no text does, so that the driver might take it for a binary.
bool looksBinary(std::string_view bytes);

enum class SymbolKind { Kernel, Function, Variable };
struct CubinSymbol {
  SymbolKind kind;
  bool isExclusive; ///< Neither local nor weak, so no other object may define it.
};
/// What a cubin defines. The names point into its bytes.
using CubinSymbols = std::map<std::string_view, CubinSymbol>;

Expected<CubinSymbols> readSymbols(std::string_view cubin);

} // namespace streamexecutor::cuda
