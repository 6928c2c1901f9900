#include "host/runtime/Module.h"

#include <fmt/format.h>

namespace streamexecutor::host {
namespace {

/// One callable, which answers to any name.
class FunctionModule final : public Module {
public:
  explicit FunctionModule(const SeHostFunction &function) : function_(function) {}
  ~FunctionModule() override {
    if (function_.destroy)
      function_.destroy(function_.context);
  }

  Expected<plugin::PlatformKernel *> getKernel(std::string_view name) override {
    return &addKernel(name, function_);
  }

private:
  SeHostFunction function_;
};

} // namespace

Expected<std::unique_ptr<plugin::PlatformModule>>
loadHostFunction(std::span<const std::byte> code) {
  SeHostFunction function{};
  if (code.size() >= sizeof(function))
    std::memcpy(&function, code.data(), sizeof(function));
  if (function.size != code.size() || !function.invoke)
    return make_error(ErrorCode::InvalidArgument,
                      fmt::format("these {} bytes are not an SeHostFunction", code.size()));
  return std::make_unique<FunctionModule>(function);
}

} // namespace streamexecutor::host
