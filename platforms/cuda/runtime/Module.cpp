#include "cuda/runtime/Module.h"

#include "cuda/compiler/Binary.h"
#include "cuda/compiler/Compiler.h"
#include "cuda/compiler/Ptx.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Memory.h"

#include <algorithm>

namespace streamexecutor::cuda {
namespace {

/// `image` is checked, and a zero byte follows it.
Expected<CUmodule> loadImage(std::string_view image, unsigned architecture) {
  std::string aligned;
  if (reinterpret_cast<std::uintptr_t>(image.data()) % alignof(std::uint64_t) != 0)
    image = aligned = image;

  std::string log(std::size_t{16} << 10, '\0');
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void *, 2> values{log.data(), reinterpret_cast<void *>(log.size())};
  CUmodule module = nullptr;
  const CUresult result =
      cu.ModuleLoadDataEx.raw(&module, image.data(), options.size(), options.data(), values.data());
  if (result == CUDA_SUCCESS)
    return module;
  if (result == CUDA_ERROR_NO_BINARY_FOR_GPU)
    return fail(ErrorCode::Unsupported, "the binary has no code for sm_{}", architecture);
  if (log[0] == '\0')
    return cu.ModuleLoadDataEx.check(result);
  return fail(classify(result), "{}:\n{}", describe(result), log.c_str());
}

/// Makes the kernel ready to launch with any amount of shared memory, and reads its needs.
Error prepare(Kernel &kernel, std::uint64_t maxSharedBytes) {
  // A lazy load at the first launch would wait for running work.
  if (cu.FuncLoad)
    if (Error error = cu.FuncLoad(kernel.handle))
      return error;
  int threads = 0, shared = 0, local = 0, registers = 0;
  for (const auto &[value, attribute] :
       {std::pair{&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {&shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES},
        {&local, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES},
        {&registers, CU_FUNC_ATTRIBUTE_NUM_REGS}})
    if (Error error = cu.FuncGetAttribute(value, attribute, kernel.handle))
      return error;
  kernel.info.flags |= SE_KERNEL_IMPLICIT_SHARED;
  kernel.info.maxThreadsPerBlock = threads;
  kernel.info.preferredThreadsPerBlock = std::min(threads, 256);
  kernel.info.staticSharedBytes = shared;
  kernel.info.localBytesPerThread = local;
  kernel.info.registersPerThread = registers;
  // Opting in to the most, once, keeps the launch path free of it and of races between threads.
  return cu.FuncSetAttribute(kernel.handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             static_cast<int>(maxSharedBytes) - shared);
}

/// All that the driver knows of a kernel's parameters is their sizes.
Expected<std::vector<plugin::Parameter>> readParameterSizes(CUfunction function) {
  for (std::vector<plugin::Parameter> parameters;;) {
    std::size_t offset = 0, bytes = 0;
    const CUresult result = cu.FuncGetParamInfo.raw(function, parameters.size(), &offset, &bytes);
    if (result == CUDA_ERROR_INVALID_VALUE)
      return parameters;
    if (Error error = cu.FuncGetParamInfo.check(result))
      return error;
    parameters.emplace_back().typeBytes = bytes;
  }
}

Expected<std::vector<kit::Symbol>> listKernels(CUmodule module) {
  unsigned count = 0;
  if (Error error = cu.ModuleGetFunctionCount(&count, module))
    return error;
  std::vector<CUfunction> functions(count);
  if (count != 0)
    if (Error error = cu.ModuleEnumerateFunctions(functions.data(), count, module))
      return error;
  std::vector<kit::Symbol> kernels;
  for (const CUfunction function : functions) {
    const char *symbol = nullptr;
    if (Error error = cu.FuncGetName(&symbol, function))
      return error;
    kernels.push_back(nameKernel(symbol));
  }
  return kernels;
}

/// Checks code before the driver reads it, and adds the kernels that it reveals to an empty list.
Error inspect(std::string_view format, std::string_view code, unsigned architecture,
              std::vector<kit::Symbol> &kernels) {
  if (format == "cubin" || format == "fatbin")
    return validateBinary(code);
  if (format != "ptx")
    return fail(ErrorCode::Unsupported, "a CUDA device cannot load the format '{}'", format);
  // The driver goes by the first bytes, not by what we call them.
  if (looksBinary(code))
    return fail(ErrorCode::InvalidArgument, "the code was given as PTX, but is a binary");
  PtxOutline outline = outlinePtx(code);
  if (!outline.runsOn(architecture))
    return fail(ErrorCode::Unsupported, "the PTX is for sm_{}{}, and the device is sm_{}",
                outline.target, outline.targetSuffix, architecture);
  if (!kernels.empty())
    return Error::success();
  for (auto &[symbol, parameters] : outline.kernels) {
    kit::Symbol &kernel = kernels.emplace_back(nameKernel(symbol));
    if (parameters) {
      kernel.parameters = std::move(*parameters);
      kernel.flags = hasSignature;
    }
  }
  return Error::success();
}

} // namespace

ModuleMask Module::takeMask() {
  static std::atomic<unsigned> modules = 0;
  return ModuleMask{1} << modules++ % 64;
}

Expected<std::unique_ptr<Module>> Module::load(CUcontext context, unsigned architecture,
                                               std::string_view format, std::string_view code) {
  auto module = std::make_unique<Module>();
  std::string unpacked;
  if (format == moduleFormat || format == ptxBundleFormat) {
    auto bundle = kit::CodeBundle::unpack(code);
    if (!bundle)
      return bundle.takeError();
    if (format == ptxBundleFormat)
      markSignatures(*bundle);
    code = unpacked = std::move(bundle->code);
    module->symbols_ = std::move(*bundle);
    format = module->symbols_.format;
  }
  std::vector<kit::Symbol> &kernels = module->symbols_.kernels;
  if (Error error = inspect(format, code, architecture, kernels))
    return error;
  const auto handle = loadImage(code, architecture);
  if (!handle)
    return handle.takeError();
  module->owner_ = {*handle, {context}};
  if (kernels.empty() && cu.ModuleEnumerateFunctions) {
    auto listed = listKernels(*handle);
    if (!listed)
      return listed.takeError();
    kernels = std::move(*listed);
  }
  module->isListed_ = format == "ptx" || !kernels.empty() || cu.ModuleEnumerateFunctions;
  return module;
}

Expected<const kit::Symbol *> Module::findKernel(std::string_view name) {
  std::vector<kit::Symbol> &kernels = symbols_.kernels;
  if (const auto exact = std::ranges::find(kernels, name, &kit::Symbol::symbol);
      exact != kernels.end())
    return &*exact;
  // An old driver cannot list a binary's kernels, but can find one by its symbol.
  CUfunction function = nullptr;
  if (!cu.ModuleEnumerateFunctions &&
      cu.ModuleGetFunction.raw(&function, owner_.get(), std::string(name).c_str()) == CUDA_SUCCESS)
    return &kernels.emplace_back(nameKernel(name));
  if (!isListed_)
    return fail(ErrorCode::NotFound,
                "the binary has no kernel with the symbol '{}'; a driver older than CUDA 12.4 "
                "finds a C++ kernel only by its mangled name",
                name);
  return kit::findSymbol(kernels, name, "kernel");
}

Expected<plugin::PlatformKernel *> Module::getKernel(std::string_view name,
                                                     std::uint64_t maxSharedBytes) {
  const auto found = findKernel(name);
  if (!found)
    return found.takeError();
  const kit::Symbol &symbol = **found;
  auto kernel = std::make_unique<Kernel>();
  kernel->name = name;
  kernel->module = mask_;
  if (Error error = cu.ModuleGetFunction(&kernel->handle, owner_.get(), symbol.symbol.c_str()))
    return error;
  if (Error error = prepare(*kernel, maxSharedBytes))
    return error;
  const bool isKnown = (symbol.flags & hasSignature) != 0;
  if (isKnown || cu.FuncGetParamInfo) {
    auto parameters = isKnown ? symbol.parameters : readParameterSizes(kernel->handle);
    if (!parameters)
      return parameters.takeError();
    kernel->parameters = std::move(*parameters);
    kernel->info.flags |= SE_KERNEL_HAS_SIGNATURE;
  }
  return kernels_.emplace_back(std::move(kernel)).get();
}

Expected<plugin::Global> Module::findVariable(const std::string &symbol) const {
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  const CUresult result = cu.ModuleGetGlobal.raw(&address, &bytes, owner_.get(), symbol.c_str());
  if (result == CUDA_ERROR_NOT_FOUND)
    return fail(ErrorCode::NotFound, "the module has no variable '{}'", symbol);
  if (Error error = cu.ModuleGetGlobal.check(result))
    return error;
  return plugin::Global{toMemory(address), bytes};
}

Expected<plugin::Global> Module::getGlobal(std::string_view name) const {
  const auto symbol = kit::findSymbol(symbols_.globals, name, "variable");
  if (symbol)
    return findVariable((*symbol)->symbol);
  auto bySymbol = findVariable(std::string(name));
  return bySymbol || symbols_.globals.empty() ? bySymbol : symbol.takeError();
}

Expected<const plugin::Function *> Module::getFunction(std::string_view name, CUstream stream) {
  std::unique_lock lock(functionsMutex_);
  if (const auto known = functions_.find(name); known != functions_.end())
    return &known->second;
  lock.unlock();

  const auto symbol = kit::findSymbol(symbols_.functions, name, "exported function");
  if (!symbol)
    return symbol.takeError();
  const auto variable = findVariable((*symbol)->symbol);
  if (!variable)
    return variable.takeError();
  plugin::Function function{0, (*symbol)->parameters};
  if (Error error = cu.MemcpyDtoHAsync(&function.value, toAddress(variable->memory),
                                       sizeof function.value, stream))
    return error;
  if (Error error = cu.StreamSynchronize(stream))
    return error;
  lock.lock();
  return &functions_.emplace(name, std::move(function)).first->second;
}

Expected<std::unique_ptr<plugin::PlatformModule>>
Device::loadModule(std::string_view format, std::span<const std::byte> code) {
  batching_.flushAll();
  const ContextScope scope(context_);
  auto module = Module::load(context_, getArchitecture(), format,
                             {reinterpret_cast<const char *>(code.data()), code.size()});
  if (!module)
    return module.takeError();
  return std::move(*module);
}

void Device::unloadModule(std::unique_ptr<plugin::PlatformModule> module) {
  const ContextScope scope(context_);
  batching_.flushAll();
  batching_.discardChains(static_cast<Module &>(*module).getMask());
  module.reset();
}

Expected<plugin::PlatformKernel *> Device::getKernel(plugin::PlatformModule &module,
                                                     std::string_view name) {
  batching_.flushAll();
  const ContextScope scope(context_);
  auto kernel = static_cast<Module &>(module).getKernel(name, description_.maxSharedBytes);
  if (kernel)
    batching_.examine(static_cast<Kernel &>(**kernel));
  return kernel;
}

Expected<plugin::Global> Device::getGlobal(plugin::PlatformModule &module, std::string_view name) {
  const ContextScope scope(context_);
  auto global = static_cast<Module &>(module).getGlobal(name);
  if (WordKernels *words = batching_.getWordKernels(); words && global)
    words->noteVariable(global->memory);
  return global;
}

Expected<const plugin::Function *> Device::getFunction(plugin::PlatformModule &module,
                                                       std::string_view name) {
  const ContextScope scope(context_);
  return static_cast<Module &>(module).getFunction(name, ownStream_.get());
}

} // namespace streamexecutor::cuda
