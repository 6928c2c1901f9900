#pragma once

#include "generator/RandomKernel.h"

#include <streamexecutor/Device.h>

#include <optional>

namespace streamexecutor::random {

/// One way to compile and run kernels.
struct Route {
  /// An environment variable, which is unset if it has no value.
  struct Setting {
    std::string name;
    std::optional<std::string> value;
  };

  /// For reports.
  std::string name;
  std::string device;
  /// For the compiler.
  std::string options;
  /// In force from the compile to the end of the last launch.
  std::vector<Setting> settings;
};

/// The host, with the system's C++ compiler.
Route getSystemRoute(const std::string &options);
/// On the host, a route with code for any block shape and one with code for the launch's own. On
/// another device, one route.
std::vector<Route> getTestedRoutes(const std::string &device, const std::string &options);

/// The buffers after a launch.
struct Outputs {
  std::vector<std::uint32_t> hashes;
  std::vector<std::uint8_t> data;
};

/// Compiles the kernels as one source, or one by one if that fails, and launches each once. It
/// changes the environment meanwhile, so only one thread may call it at a time.
std::vector<Expected<Outputs>> runKernels(const Route &route,
                                          std::span<const RandomKernel> kernels);

} // namespace streamexecutor::random
