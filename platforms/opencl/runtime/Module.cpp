/// \file
/// Modules: loading them, and finding their kernels and functions.
#include "opencl/compiler/Unit.h"
#include "opencl/runtime/Device.h"
#include "opencl/runtime/Kernel.h"

#include <fmt/format.h>

#include <algorithm>

namespace streamexecutor::opencl {
namespace {

struct Module final : PlatformModule {
  explicit Module(Compiled loaded) : compiled(std::move(loaded)) {
    for (const kit::Symbol &function : compiled.bundle.functions)
      functions.push_back({function.value, function.parameters});
  }

  Compiled compiled;
  std::map<std::string, OffsetPointers> offsetPointers; ///< By the kernel's symbol.
  std::vector<plugin::Function> functions;              ///< In the bundle's order.
  std::vector<std::unique_ptr<Kernel>> kernels;
};

/// With SVM only a wrapped cl_mem could use offsets, and every kernel would pay for them.
bool needsOffsets(const Context &context) {
  return context.workarounds.crashesOnSubBuffers && !context.svm;
}

/// Null if no kernel gets an offset, or the driver refuses the result. The caller then loads the
/// binary as it is, and slices become sub-buffers.
std::unique_ptr<Module> loadWithOffsets(const Context &context, std::string_view binary,
                                        const kit::CodeBundle &bundle) {
  PtxWithOffsets ptx =
      addOffsetParameters(binary, context.get<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE));
  if (ptx.byKernel.empty())
    return nullptr;
  ptx.text.push_back('\0'); // As in the driver's own binaries.
  auto program = Program::load(context, ptx.text, Program::Kind::Executable);
  if (!program)
    return nullptr;
  auto module = std::make_unique<Module>(Compiled{std::move(*program), bundle});
  module->offsetPointers = std::move(ptx.byKernel);
  return module;
}

Expected<std::unique_ptr<PlatformModule>> loadText(const Context &context,
                                                   std::span<const std::byte> code) {
  std::string_view text(reinterpret_cast<const char *>(code.data()), code.size());
  if (constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF"; text.starts_with(byteOrderMark))
    text.remove_prefix(byteOrderMark.size());
  SeSource source{};
  source.language = openclLanguage.data();
  source.name = "source.cl";
  source.text = text.data();
  source.textBytes = text.size();
  auto unit = Unit::read(context, source);
  auto compiled = unit ? unit->compileModule() : unit.takeError();
  if (!compiled)
    return compiled.takeError();
  if (needsOffsets(context))
    if (const auto binary = compiled->program.getBinary())
      if (auto module = loadWithOffsets(context, *binary, compiled->bundle))
        return module;
  return std::make_unique<Module>(std::move(*compiled));
}

Expected<std::unique_ptr<PlatformModule>> loadBundle(const Context &context, LastBuild &lastBuild,
                                                     std::span<const std::byte> code) {
  auto bundle = kit::CodeBundle::unpack(code);
  if (!bundle)
    return bundle.takeError();
  const std::string binary = std::exchange(bundle->code, {});
  std::optional<Program> built = lastBuild.take(binary);
  if (needsOffsets(context))
    if (auto module = loadWithOffsets(context, binary, *bundle))
      return module;
  Expected<Program> program =
      built ? std::move(*built) : Program::load(context, binary, Program::Kind::Executable);
  if (!program)
    return program.takeError();
  return std::make_unique<Module>(Compiled{std::move(*program), std::move(*bundle)});
}

} // namespace

Expected<std::unique_ptr<PlatformModule>> Device::loadModule(std::string_view format,
                                                             std::span<const std::byte> code) {
  if (format != moduleFormat && format != openclLanguage)
    return make_error(ErrorCode::Unsupported, fmt::format("OpenCL cannot load '{}'", format));
  const auto driverLock = context_->lockDriver();
  return format == moduleFormat ? loadBundle(*context_, lastBuild_, code)
                                : loadText(*context_, code);
}

void Device::unloadModule(std::unique_ptr<PlatformModule> module) {
  const auto driverLock = context_->lockDriver();
  module.reset();
}

Expected<plugin::PlatformKernel *> Device::getKernel(PlatformModule &base, std::string_view name) {
  const auto driverLock = context_->lockDriver();
  auto &module = static_cast<Module &>(base);
  const auto found = kit::findSymbol(module.compiled.bundle.kernels, name, "kernel");
  if (!found)
    return found.takeError();
  const kit::Symbol &symbol = **found;
  if (symbol.flags & KernelTakesOpaqueType)
    return make_error(
        ErrorCode::Unsupported,
        fmt::format("kernel '{}' takes an image, a sampler or a pipe, which cannot be passed",
                    name));

  cl_program program = module.compiled.program.get();
  auto handle = create("clCreateKernel", clCreateKernel, program, symbol.symbol.c_str());
  if (!handle)
    return handle.takeError();
  auto kernel = std::make_unique<Kernel>(*context_, program, symbol.symbol, std::move(*handle),
                                         module.offsetPointers[symbol.symbol]);
  kernel->info.flags = symbol.flags & SE_KERNEL_HAS_SIGNATURE;
  kernel->parameters = symbol.parameters;
  kernel->hasPlaceholder = (symbol.flags & KernelHasPlaceholder) != 0;
  if (const std::string other = "se_in_warps_" + symbol.symbol;
      std::ranges::count(module.compiled.bundle.kernels, other, &kit::Symbol::name) != 0) {
    const auto inWarps = getKernel(module, other);
    if (!inWarps)
      return inWarps.takeError();
    kernel->inWarps = static_cast<Kernel *>(*inWarps);
  }
  return module.kernels.emplace_back(std::move(kernel)).get();
}

Expected<const plugin::Function *> Device::getFunction(PlatformModule &base,
                                                       std::string_view name) {
  const auto &module = static_cast<Module &>(base);
  const std::vector<kit::Symbol> &symbols = module.compiled.bundle.functions;
  const auto found = kit::findSymbol(symbols, name, "exported function");
  if (!found)
    return found.takeError();
  return &module.functions[*found - symbols.data()];
}

} // namespace streamexecutor::opencl
