/// \file
/// Finds and runs se-compile, the project's own compiler.
#pragma once

#include "code/toolchain/Toolchain.h"

#include <streamexecutor/kit/CodeBundle.h>
#include <streamexecutor/kit/detail/CompilerOptions.h>

#include <filesystem>

namespace streamexecutor::detail {

class SeCompile {
public:
  using Arguments = std::vector<std::string>;

  /// The one that SE_COMPILER names, or else the one that was built or installed with this library.
  /// It keeps a copy of the environment, so it can be used on another thread.
  static Expected<SeCompile> find();

  /// What goes wrong is CompileFailed or Unsupported, with the compiler's messages.
  template <typename T> struct Result {
    Expected<T> value;
    bool wasOverwhelmed = false; ///< The front end crashed or passed a limit.
  };

  std::string getIdentity() const;
  /// `arguments` choose the target and have the unit's options. A module must come in `format`.
  Result<kit::CodeBundle> compile(const TranslationUnit &unit, Arguments arguments,
                                  std::string_view format) const;
  Result<Toolchain::Layouts> measure(const TranslationUnit &unit, Arguments arguments,
                                     std::span<const plugin::FieldQuery> queries) const;
  Result<kit::CodeBundle> link(Toolchain::Objects objects, Arguments arguments,
                               std::string_view format) const;
  /// Gives what it writes to its output.
  Result<std::string> run(Arguments arguments, std::string_view input) const;

private:
  explicit SeCompile(std::filesystem::path path);

  Result<kit::CodeBundle> build(Arguments arguments, std::string_view input,
                                std::string_view format) const;

  std::filesystem::path path_;
  std::vector<std::string> environment_;
};

/// They point into the unit.
std::vector<kit::NvccOption> parseOptions(const TranslationUnit &unit);

/// The error of a failed compile. Clang only knows that a texture or a toolkit's header is missing,
/// so this looks for such things, and says that `target` cannot run them. `macro` is the one that
/// tells the source its target.
Error explainFailure(const SeCompile::Result<kit::CodeBundle> &failed, const TranslationUnit &unit,
                     std::string_view target, std::string_view macro);

} // namespace streamexecutor::detail
