/// \file
/// Builds CUDA C++ into shared objects with the system's C++ compiler.
#pragma once

#include "common/CodeBundle.h"

#include <filesystem>

namespace streamexecutor::host {

/// The formats of a common::CodeBundle with a shared object, and with a relocatable one. Its
/// `extra` has the options that still matter after compiling, one on each line.
inline constexpr std::string_view systemModuleFormat = "system-module";
inline constexpr std::string_view systemObjectFormat = "system-object";

class SystemCompiler {
public:
  /// The one that SE_HOST_CXX names, or else the first of c++, g++ and clang++ on PATH.
  static Expected<SystemCompiler> find();

  /// Fails, naming the construct and its line, if the source has one that only a GPU can run.
  static Error checkRunsOnCpu(const SeSource &source);

  std::string getIdentity() const;
  Expected<common::CodeBundle> compile(const SeSource &source) const;
  Expected<std::vector<plugin::FieldLayout>>
  measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const;
  Expected<common::CodeBundle> link(std::span<const common::CodeBundle> objects) const;

private:
  explicit SystemCompiler(std::filesystem::path path) : path_(std::move(path)) {}

  Expected<std::string> compileObject(const SeSource &source, std::string_view text,
                                      const std::vector<std::string> &options) const;
  Expected<std::string> linkObjects(std::span<const std::string> objects,
                                    const std::vector<std::string> &options) const;

  std::filesystem::path path_;
};

} // namespace streamexecutor::host
