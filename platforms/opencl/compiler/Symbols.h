/// \file
/// The symbols of the objects that make up a module, and the checks that need all of them.
///
/// Drivers cannot be left to make these: PoCL names no symbol when a link fails, and Oclgrind
/// accepts an undefined one and ends the process over a duplicate.
///
/// A bundle's `globals` hold the symbols. In each, `symbol` lists those that it uses, between
/// spaces, and `parameters` is the Shape of a thunk or dispatcher.
#pragma once

#include <streamexecutor/kit/CodeBundle.h>

#include <optional>

namespace streamexecutor::opencl {

/// A symbol's `flags`.
enum SymbolFlags : std::uint64_t {
  SymbolIsDefined = 1 << 0,
  SymbolIsExternal = 1 << 1,
  SymbolIsDispatcher = 1 << 2, ///< Declared by every object that has its type, and defined by none.
  SymbolIsOverloaded = 1 << 3,
};

/// The names that are used but not defined, apart from the compiler's own.
std::vector<std::string> findUndefined(std::span<const kit::Symbol> symbols);

/// Fails with CompileFailed, naming every symbol that is undefined or defined twice.
Error checkSymbols(std::span<const kit::Symbol> symbols);

/// A function that calls itself, directly or not. OpenCL forbids that, and PoCL ends the process
/// over it. A name that several functions have is not followed.
std::optional<std::string> findRecursive(std::span<const kit::Symbol> symbols);

/// Gives each of the bundle's functions its value, and returns the text of all dispatchers. Fails
/// if one could call itself, which OpenCL forbids, or would pass over a function by mistake.
Expected<std::string> bindFunctions(kit::CodeBundle &bundle);

} // namespace streamexecutor::opencl
