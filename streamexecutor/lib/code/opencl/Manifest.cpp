#include "code/opencl/Manifest.h"

#include "support/Errors.h"

#include <nlohmann/json.hpp>

namespace streamexecutor::detail {
namespace {

/// Throws if it is not what it should be.
Manifest parseManifest(std::string_view extra) {
  const std::size_t end = extra.find('\0');
  const std::string_view values = extra.substr(end + 1);
  const auto json = nlohmann::json::parse(extra.substr(0, end));
  Manifest manifest;
  for (const nlohmann::json &kernel : json.at("kernels"))
    manifest.kernels.push_back({kernel.at("variables"), kernel.at("mayFail"),
                                kernel.at("dynamicShared"), kernel.at("readsSharedSize"),
                                kernel.at("maxThreads"), kernel.at("privateBytes")});
  for (const nlohmann::json &variable : json.at("variables"))
    manifest.variables.push_back(
        {variable.at("bytes"), values.substr(variable.at("start"), variable.at("given"))});
  std::vector<FailureSite> failures;
  for (const nlohmann::json &failure : json.at("failures"))
    failures.push_back({failure.at("place"), failure.at("what")});
  manifest.failures = std::make_shared<const std::vector<FailureSite>>(std::move(failures));
  return manifest;
}

bool isConsistent(const Manifest &manifest, const kit::CodeBundle &bundle) {
  const auto isVariable = [&](std::uint64_t index) { return index < manifest.variables.size(); };
  const auto hasVariables = [&](const Manifest::Kernel &kernel) {
    return std::ranges::all_of(kernel.variables, isVariable);
  };
  const auto fits = [](const Manifest::Variable &one) { return one.start.size() <= one.bytes; };
  return manifest.kernels.size() == bundle.kernels.size() &&
         std::ranges::all_of(manifest.kernels, hasVariables) &&
         std::ranges::all_of(manifest.variables, fits) &&
         std::ranges::all_of(bundle.globals, isVariable, &kit::Symbol::flags);
}

} // namespace

Expected<Manifest> Manifest::read(const kit::CodeBundle &bundle) {
  Expected<Manifest> manifest =
      guard([&]() -> Expected<Manifest> { return parseManifest(bundle.extra); });
  if (!manifest)
    return addContext("reading what se-compile made", manifest.takeError());
  if (!isConsistent(*manifest, bundle))
    return make_error("what se-compile made does not match its own description");
  return manifest;
}

} // namespace streamexecutor::detail
