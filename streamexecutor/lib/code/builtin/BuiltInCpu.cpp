#include "code/builtin/BuiltInCpu.h"

#include "code/builtin/BuiltInShapes.h"
#include "code/cpu/CpuModule.h"
#include "code/cpu/Log.h"
#include "compiler/BuiltInAbi.h"
#include "support/Text.h"

#include <dlfcn.h>

namespace streamexecutor::detail {
namespace {

/// Those of compiler::cpuLevels that this CPU runs.
std::span<const std::string_view> findCpuLevels() {
#ifdef __x86_64__
  // Older compilers do not know the levels by name.
  const bool hasV3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                     __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool hasV4 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                     __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                     __builtin_cpu_supports("avx512vl");
  return std::span(compiler::cpuLevels).first(!hasV3 ? 1 : !hasV4 ? 2 : 3);
#else
  return {};
#endif
}

Expected<std::string_view> chooseCpuLevel() {
  const std::span<const std::string_view> levels = findCpuLevels();
  if (levels.empty())
    return fail(ErrorCode::Unsupported, "their code for the CPU is for x86-64");
  const std::string chosen = getEnvironment("SE_HOST_CPU");
  if (chosen.empty())
    return levels.back();
  if (const auto found = std::ranges::find(levels, chosen); found != levels.end())
    return *found;
  return invalid("SE_HOST_CPU is '{}'; on this CPU it takes {}", chosen,
                 joinWithCommas(std::vector<std::string>(levels.begin(), levels.end())));
}

/// Opened from here, it is also looked for among the libraries that came with this one.
Error openMathLibrary() {
  if (dlopen(compiler::mathLibrary, RTLD_LAZY))
    return Error::success();
  return fail(ErrorCode::Unavailable,
              "their math functions need SLEEF, which Debian has in "
              "libsleef3: {}",
              dlerror());
}

} // namespace

ModuleCode::Result loadBuiltInCpuCode(const DriverDevice &device, const BuiltInParts &parts) {
  const Expected<std::string_view> level = chooseCpuLevel();
  if (!level)
    return level.takeError();
  const std::string name = fmt::format("{} {}", compiler::part::cpu, *level);
  const auto part = parts.find(name);
  Expected<kit::CodeBundle> bundle =
      kit::CodeBundle::unpack(part != parts.end() ? part->second : "");
  if (!bundle)
    return bundle.takeError();
  if (bundle->code.find(compiler::mathLibrary) != std::string::npos)
    if (Error error = openMathLibrary())
      return error;
  logCompilerNotes(device, fmt::format("'{}' has built-in code for {}",
                                       parts.at(compiler::part::source), *level));
  return loadCpuModule(device, std::move(*bundle),
                       std::make_shared<const BuiltInShapes>(device, parts, name + " "));
}

} // namespace streamexecutor::detail
