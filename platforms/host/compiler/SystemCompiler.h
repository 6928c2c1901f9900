/// \file
/// Builds CUDA C++ into shared objects with the system's C++ compiler. The core asks for that only
/// where se-compile does not serve.
#pragma once

#include <streamexecutor/kit/CodeBundle.h>

#include <filesystem>

namespace streamexecutor::host {

/// The formats of a packed kit::CodeBundle with a shared object, and with a relocatable one. Its
/// `extra` has the options that still matter after compiling, one on each line.
inline constexpr std::string_view moduleFormat = "host-module";
inline constexpr std::string_view objectFormat = "host-object";

class SystemCompiler {
public:
  /// The one that SE_HOST_CXX names, or else the first of c++, g++ and clang++ on PATH.
  static Expected<SystemCompiler> find();

  /// These are SeCompilerTable's functions.
  std::string getIdentity() const;
  Expected<plugin::Code> compile(const SeSource &source) const;
  Expected<std::vector<plugin::FieldLayout>>
  measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const;
  Expected<plugin::Code> link(std::span<const std::string_view> objects) const;

private:
  explicit SystemCompiler(std::filesystem::path path) : path_(std::move(path)) {}

  Expected<std::string> compileObject(const SeSource &source, std::string_view text,
                                      const std::vector<std::string> &options) const;
  Expected<std::string> linkObjects(std::span<const std::string> objects,
                                    const std::vector<std::string> &options) const;

  std::filesystem::path path_;
};

} // namespace streamexecutor::host
