/// \file
/// One source on its way through the driver's compiler. The caller holds the driver's lock.
#pragma once

#include "opencl/compiler/IncludeFolders.h"
#include "opencl/compiler/Types.h"
#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::opencl {

inline constexpr std::string_view openclLanguage = "opencl-c";
/// The formats of the compiler's bundles: each is a packed kit::CodeBundle.
inline constexpr std::string_view moduleFormat = "opencl-module";
inline constexpr std::string_view objectFormat = "opencl-object";

/// In a kernel's `flags`, beside SE_KERNEL_...
enum KernelFlags : std::uint64_t {
  KernelHasPlaceholder = std::uint64_t{1} << 32,
  KernelTakesOpaqueType = std::uint64_t{1} << 33,
};

std::string_view getPrelude();
/// Each is empty unless the driver has the fault of that name.
std::string writeSignedSum(const Workarounds &workarounds, std::string_view prefix);
std::string writeSomeKernel(const Workarounds &workarounds);

/// A program with what is known of it. The bundle's `code` is still empty.
struct Compiled {
  Program program;
  kit::CodeBundle bundle;
};

class Unit {
public:
  /// Reads the source's declarations.
  static Expected<Unit> read(const Context &context, const SeSource &source);

  /// One build gives both the code and the signatures, unless those hold a surprise.
  Expected<Compiled> compileModule();
  Expected<Compiled> compileObject();
  Expected<std::vector<plugin::FieldLayout>> measure(std::span<const plugin::FieldQuery> queries);

private:
  Unit(const Context &context, const SeSource &source, std::string_view text);

  Expected<Program> build(std::string_view generated, Program::Kind kind) const;
  /// Builds with stubs for all that other objects would define.
  Expected<Program> buildAlone(std::string_view probes) const;
  bool needsPlaceholder(const Declaration &symbol) const;
  std::string writePlaceholders() const;
  std::string getThunkName(const Declaration &function) const;
  std::string writeThunks() const;

  // UnitDescription.cpp
  void learnTypes(const std::vector<std::string> &names);
  void needSignatureTypes();
  bool isDispatchUndecided() const;
  /// The symbols and exported functions, with the types as far as they are known.
  kit::CodeBundle describeFunctions() const;
  /// From the driver's report on `program`, or from the declarations if that is null.
  std::vector<kit::Symbol> describeKernels(const Program *program);
  std::vector<plugin::Parameter> describe(std::span<const DeclaredType> types) const;

  const Context &context_;
  IncludeFolders folders_;
  std::string options_;
  Declarations declarations_;
  Types types_;
  std::string prefix_; ///< Of the symbols generated for this source.
  std::string text_;   ///< The prelude, the source and its callers.
  std::vector<Declaration> exports_;
};

} // namespace streamexecutor::opencl
