/// \file
/// Chooses between se-compile and the system's C++ compiler.
///
/// The system's is used if SE_HOST_CXX names it, for gdb and the sanitizers, where there is no
/// se-compile, and for a source that se-compile refuses.
#pragma once

#include "host/compiler/SeCompile.h"
#include "host/compiler/system/SystemCompiler.h"

namespace streamexecutor::host {

/// The format of a packed common::CodeBundle that either made.
inline constexpr std::string_view moduleFormat = "host-module";

class Compiler {
public:
  /// Fails if there is neither, or if a variable names one that does not exist.
  static Expected<Compiler> find();

  /// These are SeCompilerTable's functions.
  std::string getIdentity() const;
  Expected<plugin::Code> compile(const SeSource &source) const;
  Expected<std::vector<plugin::FieldLayout>>
  measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const;
  Expected<plugin::Code> link(std::span<const std::string_view> objects) const;

private:
  Compiler(Expected<SeCompile> own, Expected<SystemCompiler> system)
      : own_(std::move(own)), system_(std::move(system)) {}

  /// `reason` is why se-compile is not to be tried, or empty. It is set if the system's is used.
  template <typename T, typename UseOwn, typename UseSystem>
  Expected<T> choose(std::string &reason, UseOwn useOwn, UseSystem useSystem) const;
  std::string findReasonForSystem(const SeSource &source) const;

  Expected<SeCompile> own_;
  Expected<SystemCompiler> system_;
};

} // namespace streamexecutor::host
