/// \file
/// Runs se-compile, the project's own compiler.
#pragma once

#include "common/CodeBundle.h"

#include <filesystem>

namespace streamexecutor::host {

class SeCompile {
public:
  /// The one that SE_COMPILER names, or else the one that was built or installed with this plugin.
  /// It keeps a copy of the environment, so it can be used on another thread.
  static Expected<SeCompile> find();

  /// What goes wrong is CompileFailed, with the compiler's messages.
  template <typename T> struct Result {
    Expected<T> value;
    bool wasOverwhelmed = false; ///< The front end crashed or passed a limit.
  };

  std::string getIdentity() const;
  Result<common::CodeBundle> compile(const SeSource &source) const;
  Result<std::vector<plugin::FieldLayout>>
  measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const;
  Result<common::CodeBundle> link(std::span<const common::CodeBundle> objects) const;

  /// The packed bundle with one kernel of a module, for one shape. `options` are for se-compile.
  Expected<std::string> specialize(std::string_view bitcode,
                                   std::vector<std::string> options) const;

private:
  explicit SeCompile(std::filesystem::path path);

  Result<std::string> run(std::vector<std::string> arguments, std::string_view input) const;
  Result<common::CodeBundle> build(std::vector<std::string> arguments,
                                   std::string_view input) const;

  std::filesystem::path path_;
  std::vector<std::string> environment_;
};

/// This plugin's own file.
const std::filesystem::path &getPluginPath();

} // namespace streamexecutor::host
