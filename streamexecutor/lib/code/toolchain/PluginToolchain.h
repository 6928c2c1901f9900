#pragma once

#include "code/toolchain/Toolchain.h"

namespace streamexecutor::detail {

/// The plugin's own compiler. If it has none, a text is its own code, for loadModule to take.
class PluginToolchain final : public Toolchain {
public:
  PluginToolchain(const DriverDevice &device, std::string_view language)
      : device_(device), language_(language) {}

  Expected<std::string> getIdentity() const override;
  Expected<CompiledCode> compile(const TranslationUnit &unit) const override;
  Expected<Layouts> measure(const TranslationUnit &unit,
                            std::span<const plugin::FieldQuery> queries) const override;
  Expected<CompiledCode> link(Objects objects) const override;
  ModuleCode::Result load(const CompiledCode &code) const override;

  /// Compiles what se-compile made into a module.
  Expected<CompiledCode> compileText(std::string name, std::string text,
                                     std::vector<std::string> options) const;

private:
  const DriverDevice &device_;
  std::string language_;
};

} // namespace streamexecutor::detail
