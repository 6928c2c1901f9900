/// \file
/// Builds CUDA C++ into shared objects with the system's C++ compiler.
#pragma once

#include <streamexecutor/plugin/PlatformDevice.h>

#include <filesystem>

namespace streamexecutor::host {

/// The format of a packed common::CodeBundle that holds a shared object. Its `extra` has the
/// options that still matter after compiling, one on each line.
inline constexpr std::string_view moduleFormat = "host-module";

class Compiler {
public:
  /// The one that SE_HOST_CXX names, or else the first of c++, g++ and clang++ on PATH.
  static Expected<Compiler> find();

  /// These are SeCompilerTable's functions.
  std::string getIdentity() const;
  Expected<plugin::Code> compile(const SeSource &source) const;
  Expected<std::vector<plugin::FieldLayout>>
  measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const;
  Expected<plugin::Code> link(std::span<const std::string_view> objects) const;

private:
  explicit Compiler(std::filesystem::path path) : path_(std::move(path)) {}

  Expected<std::string> compileObject(const SeSource &source, std::string_view text,
                                      const std::vector<std::string> &options) const;
  Expected<std::string> linkObjects(std::span<const std::string> objects,
                                    const std::vector<std::string> &options) const;

  std::filesystem::path path_;
};

} // namespace streamexecutor::host
