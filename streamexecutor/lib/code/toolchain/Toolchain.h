#pragma once

#include "code/ModuleCode.h"
#include "code/TranslationUnit.h"
#include "code/cache/DiskCache.h"

namespace streamexecutor::detail {

/// What an Object handle shares.
struct ObjectImpl {
  const DriverDevice *device;
  std::shared_ptr<const TranslationUnit> unit;
  CompiledCode code;
  Hash hash; ///< Of the code.
};

/// All that turns one language into code on one device. The methods are those of SeCompilerTable,
/// and each is one step for the cache, however many programs it runs.
class Toolchain {
public:
  using Result = Expected<std::unique_ptr<const Toolchain>>;
  using Objects = std::span<const ObjectImpl *const>;
  using Layouts = std::vector<plugin::FieldLayout>;

  /// A compiler is looked for each time, since a program may run without one until it needs it.
  static Result find(const DriverDevice &device, const std::string &language);
  /// Whether the core, and not the plugin, compiles this language.
  static bool isInCore(const DriverDevice &device, std::string_view language) {
    return language == cudaLanguage && device.cudaRoute != CudaRoute::Plugin;
  }

  virtual ~Toolchain() = default;

  virtual Expected<std::string> getIdentity() const = 0;
  virtual Expected<CompiledCode> compile(const TranslationUnit &unit) const = 0;
  virtual Expected<Layouts> measure(const TranslationUnit &unit,
                                    std::span<const plugin::FieldQuery> queries) const = 0;
  virtual Expected<CompiledCode> link(Objects objects) const = 0;
  /// Takes a module that `compile` or `link` gave.
  virtual ModuleCode::Result load(const CompiledCode &code) const = 0;
};

/// One for each CudaRoute of the core, in a file of its own.
Toolchain::Result findCpuToolchain(const DriverDevice &device);
Toolchain::Result findOpenClToolchain(const DriverDevice &device);
Toolchain::Result findBitcodeToolchain(const DriverDevice &device);
/// For a plugin that compiles CUDA source, and lists this format too.
Toolchain::Result findPtxToolchain(const DriverDevice &device);
inline constexpr std::string_view ptxBundleFormat = "ptx-bundle";

} // namespace streamexecutor::detail
