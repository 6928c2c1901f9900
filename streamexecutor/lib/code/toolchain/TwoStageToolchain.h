#pragma once

#include "code/toolchain/PluginToolchain.h"
#include "code/toolchain/SeCompile.h"

namespace streamexecutor::detail {

/// se-compile turns CUDA source into a language that the plugin lists, and the plugin does the
/// rest. Objects are se-compile's alone, and it links them.
class TwoStageToolchain : public Toolchain {
public:
  struct Target {
    const char *name;          ///< For se-compile's --target.
    std::string_view format;   ///< Of the bundle that se-compile makes.
    std::string_view language; ///< As the plugin lists it.
  };

  /// Makes a class that derives from this one.
  template <typename Derived> static Result make(const DriverDevice &device) {
    Expected<SeCompile> compiler = SeCompile::find();
    if (!compiler)
      return addContext("CUDA source needs a compiler", compiler.takeError());
    return std::make_unique<Derived>(device, std::move(*compiler));
  }

  Expected<std::string> getIdentity() const final;
  Expected<CompiledCode> compile(const TranslationUnit &unit) const final;
  Expected<Layouts> measure(const TranslationUnit &unit,
                            std::span<const plugin::FieldQuery> queries) const final;
  Expected<CompiledCode> link(Objects objects) const final;

protected:
  TwoStageToolchain(const DriverDevice &device, SeCompile compiler, const Target &target)
      : device_(device), plugin_(device, target.language), compiler_(std::move(compiler)),
        target_(target) {}

  /// The second stage.
  virtual Expected<CompiledCode> finish(kit::CodeBundle module, const std::string &name,
                                        const kit::DeviceOptions &options) const = 0;
  virtual Error explain(const SeCompile::Result<kit::CodeBundle> &failed,
                        const TranslationUnit &) const {
    return failed.value.takeError();
  }

  const DriverDevice &device_;
  const PluginToolchain plugin_;

private:
  SeCompile::Arguments addTarget(SeCompile::Arguments arguments) const;

  const SeCompile compiler_;
  const Target target_;
};

} // namespace streamexecutor::detail
