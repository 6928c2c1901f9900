#include "Device.h"
#include "Kernel.h"

#include <fmt/core.h>

namespace streamexecutor::opencl {
namespace {

struct Module final : PlatformModule {
  Owned<cl_program> program;
  std::vector<std::unique_ptr<Kernel>> kernels;
};

} // namespace

Expected<std::unique_ptr<PlatformModule>> Device::loadModule(std::string_view format,
                                                             std::span<const std::byte> code) {
  if (format != "opencl-c")
    return unsupported();
  const auto turn = context_->takeTurn();
  const char *text = reinterpret_cast<const char *>(code.data());
  auto program = create("clCreateProgramWithSource", clCreateProgramWithSource,
                        context_->handle.get(), 1, &text, nullptr);
  if (!program)
    return program.takeError();
  if (clBuildProgram(program->get(), 1, &context_->device, "-w", nullptr, nullptr) != CL_SUCCESS)
    return make_error(ErrorCode::CompileFailed, queryText(clGetProgramBuildInfo, program->get(),
                                                          context_->device, CL_PROGRAM_BUILD_LOG));
  auto module = std::make_unique<Module>();
  module->program = std::move(*program);
  return module;
}

void Device::unloadModule(std::unique_ptr<PlatformModule> module) {
  const auto turn = context_->takeTurn();
  module.reset();
}

Expected<plugin::PlatformKernel *> Device::getKernel(PlatformModule &base, std::string_view name) {
  const auto turn = context_->takeTurn();
  auto &module = static_cast<Module &>(base);
  std::string terminated(name);
  auto handle = create("clCreateKernel", clCreateKernel, module.program.get(), terminated.c_str());
  if (!handle)
    return handle.takeError();
  return module.kernels
      .emplace_back(std::make_unique<Kernel>(*context_, module.program.get(), std::move(terminated),
                                             std::move(*handle)))
      .get();
}

} // namespace streamexecutor::opencl
