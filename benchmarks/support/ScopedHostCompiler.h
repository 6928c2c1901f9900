/// \file
/// Chooses how the host platform compiles CUDA source, in this process and its children.
#pragma once

#include <cstdlib>
#include <string>

namespace streamexecutor::bench {

enum class HostCompiler { Default, System };

/// Overrides SE_HOST_CXX for as long as it lives.
class ScopedHostCompiler {
public:
  explicit ScopedHostCompiler(HostCompiler compiler) {
    if (const char *value = std::getenv(variable))
      previous_ = value;
    set(compiler == HostCompiler::System ? "c++" : "");
  }
  ScopedHostCompiler(const ScopedHostCompiler &) = delete;
  ~ScopedHostCompiler() { set(previous_); }

private:
  static constexpr const char *variable = "SE_HOST_CXX";

  static void set(const std::string &value) {
    if (value.empty())
      unsetenv(variable);
    else
      setenv(variable, value.c_str(), 1);
  }

  std::string previous_;
};

} // namespace streamexecutor::bench
