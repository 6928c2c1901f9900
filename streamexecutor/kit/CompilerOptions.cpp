#include <streamexecutor/kit/detail/CompilerOptions.h>

#include <fmt/format.h>

#include <algorithm>

namespace streamexecutor::kit {
namespace {

constexpr const char *fastMath = "--fast-math";
constexpr const char *flushesDenormals = "-cl-denorms-are-zero";

/// The newest that PTX 8.0 has, of those that such a GPU runs.
unsigned choosePtxArchitecture(unsigned architecture) {
  for (const unsigned known : {90, 89, 86, 80, 75, 70, 61, 60})
    if (known <= architecture)
      return known;
  return 50;
}

} // namespace

std::vector<std::string> translateForCpu(std::span<const NvccOption> options) {
  std::vector<std::string> arguments;
  for (const std::string &option : toClangOptions(options)) {
    if (option.starts_with("-march="))
      arguments.push_back("--cpu" + option.substr(option.find('=')));
    else if (!option.starts_with("-O") && !option.starts_with("-g"))
      arguments.push_back(option);
  }
  for (const auto &[name, value] : options)
    if (name == "--time-limit" || name == "--memory-limit")
      arguments.push_back(fmt::format("{}={}", name, value));
  return arguments;
}

std::vector<std::string> translateForPtx(std::span<const NvccOption> options,
                                         unsigned architecture) {
  auto [arguments, driverOptions, dividesExactly] = DeviceOptions::translate(options);
  if (std::ranges::count(driverOptions, flushesDenormals) != 0)
    arguments.emplace_back("-fgpu-flush-denormals-to-zero");
  const bool isOnlyForHopper = std::ranges::any_of(options, [](const NvccOption &option) {
    return option.name == "--gpu-architecture" && option.value == "sm_90a";
  });
  arguments.push_back(isOnlyForHopper
                          ? "--arch=sm_90a"
                          : fmt::format("--arch=sm_{}", choosePtxArchitecture(architecture)));
  arguments.emplace_back("--target=ptx");
  return std::move(arguments);
}

DeviceOptions DeviceOptions::translate(std::span<const NvccOption> options) {
  DeviceOptions result;
  std::vector<NvccOption> rest;
  bool flushes = false;
  for (const NvccOption &option : options) {
    if (option.name == "--use_fast_math") {
      result.arguments = {fastMath};
      flushes = true;
      result.dividesExactly = false;
    } else if (option.name == "--ftz") {
      flushes = option.value == "true";
    } else if (option.name == "--prec-div") {
      result.dividesExactly = option.value != "false";
    } else if (option.name.empty() && option.value.starts_with("-cl-")) {
      result.driverOptions.emplace_back(option.value);
    } else if (option.name != "--compiler-options") { // Those are for the CPU's compiler.
      rest.push_back(option);
    }
  }
  if (flushes)
    result.driverOptions.emplace_back(flushesDenormals);
  std::ranges::move(translateForCpu(rest), std::back_inserter(result.arguments));
  return result;
}

DeviceOptions DeviceOptions::combine(std::span<const DeviceOptions> objects) {
  // The other arguments were for the front end.
  DeviceOptions result{{fastMath}, objects.front().driverOptions, false};
  const auto keepShared = [](std::vector<std::string> &mine, std::span<const std::string> theirs) {
    std::erase_if(mine,
                  [&](const std::string &one) { return std::ranges::count(theirs, one) == 0; });
  };
  for (const DeviceOptions &object : objects) {
    keepShared(result.arguments, object.arguments);
    keepShared(result.driverOptions, object.driverOptions);
    result.dividesExactly |= object.dividesExactly;
  }
  return result;
}

} // namespace streamexecutor::kit
