/// \file
/// What a compiler made, with all that a module must later report, as one block of bytes for the
/// core's cache.
#pragma once

#include <streamexecutor/plugin/PlatformDevice.h>

/// Helpers for plugins, in the static library StreamExecutor::Kit.
namespace streamexecutor::kit {

/// A kernel, an exported function or a variable.
struct Symbol {
  std::string name;                          ///< What the user asks for.
  std::string symbol;                        ///< What the code calls it.
  std::vector<plugin::Parameter> parameters; ///< For a function the result comes first.
  std::uint64_t flags = 0;                   ///< The platform's own.
  std::uint64_t value = 0;                   ///< The platform's own.
};

/// Code with its symbols.
struct CodeBundle {
  std::string format; ///< That of `code`.
  std::string code;
  std::string extra; ///< The platform's own.
  std::vector<Symbol> kernels;
  std::vector<Symbol> functions;
  std::vector<Symbol> globals;

  /// All of it as bytes.
  std::string pack() const;
  /// Fails with InvalidArgument unless `bytes` is exactly what `pack` gave.
  static Expected<CodeBundle> unpack(std::string_view bytes);
  /// The same, for the bytes that loadModule gets.
  static Expected<CodeBundle> unpack(std::span<const std::byte> bytes);

  /// Adds the kernels, functions and globals of an object that is linked in.
  void addSymbolsOf(const CodeBundle &object);
};

/// The symbol called `name`, whatever its spacing. The namespaces may be left out if that leaves
/// one choice. Otherwise an error that lists the choices, calling each a `noun`, such as "kernel".
Expected<const Symbol *> findSymbol(std::span<const Symbol> symbols, std::string_view name,
                                    std::string_view noun);

} // namespace streamexecutor::kit
