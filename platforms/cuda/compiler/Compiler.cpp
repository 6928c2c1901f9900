#include "cuda/compiler/Compiler.h"

#include "cuda/compiler/Binary.h"
#include "cuda/compiler/JitLink.h"
#include "cuda/runtime/Status.h"
#include <streamexecutor/kit/detail/Probes.h>
#include <streamexecutor/kit/detail/Symbols.h>

#include <set>

namespace streamexecutor::cuda {
namespace {

std::vector<std::string> toList(const char *const *texts) {
  std::vector<std::string> list;
  for (; texts && *texts; ++texts)
    list.emplace_back(*texts);
  return list;
}

std::string addressOf(std::string_view name) { return fmt::format("&{}", name); }

/// Gives each probed kernel its symbol, and lists the others, such as those of toolkit headers.
void resolveKernels(std::vector<kit::Symbol> &kernels, const CubinSymbols &symbols,
                    const LoweredNames &lowered) {
  std::multimap<std::string, std::string> symbolsByName;
  for (const auto &[symbol, entry] : symbols)
    if (entry.kind == SymbolKind::Kernel)
      symbolsByName.emplace(nameKernel(symbol).name, symbol);

  // Overloads may get each other's symbols here, but their name is refused as ambiguous.
  std::set<std::string> taken;
  for (kit::Symbol &kernel : kernels) {
    kernel.flags = hasSignature;
    kernel.symbol.clear();
    if (const auto exported = lowered.find(addressOf(kernel.name)); exported != lowered.end()) {
      kernel.symbol = exported->second;
    } else if (const auto found = symbolsByName.find(kernel.name); found != symbolsByName.end()) {
      kernel.symbol = symbolsByName.extract(found).mapped();
    } else if (const std::size_t scope = kernel.name.rfind("::");
               scope != std::string::npos && symbols.contains(kernel.name.substr(scope + 2))) {
      kernel.symbol = kernel.name.substr(scope + 2); // It is extern "C", in a namespace.
    }
    taken.insert(kernel.symbol);
  }
  std::erase_if(kernels, [](const kit::Symbol &kernel) { return kernel.symbol.empty(); });
  for (const auto &[name, symbol] : symbolsByName)
    if (!taken.contains(symbol))
      kernels.push_back(nameKernel(symbol));
}

/// Gives each exported variable its symbol, and lists the user's others.
void resolveGlobals(std::vector<kit::Symbol> &globals, const CubinSymbols &symbols,
                    const LoweredNames &lowered) {
  std::set<std::string, std::less<>> taken;
  for (kit::Symbol &global : globals)
    taken.insert(global.symbol = lowered.at(addressOf(global.name)));
  for (const auto &[symbol, entry] : symbols) {
    if (entry.kind != SymbolKind::Variable || taken.contains(symbol))
      continue;
    kit::Symbol global;
    global.name = kit::getSourceName(symbol);
    global.symbol = symbol;
    if (!global.name.starts_with('_') && global.name.find_first_of("$.") == std::string::npos)
      globals.push_back(std::move(global));
  }
}

} // namespace

kit::Symbol nameKernel(std::string_view symbol) {
  kit::Symbol kernel;
  kernel.symbol = symbol;
  kernel.name = kit::getSourceName(symbol);
  // Only a template instance demangles with its result: "void fill<float>(float*)".
  const std::string declaration = kit::demangle(symbol);
  constexpr std::string_view result = "void ";
  if (const std::size_t end = declaration.find(">(");
      declaration.starts_with(result) && end != std::string::npos)
    kernel.name = declaration.substr(result.size(), end + 1 - result.size());
  return kernel;
}

void markSignatures(kit::CodeBundle &ptxBundle) {
  for (kit::Symbol &kernel : ptxBundle.kernels)
    kernel.flags = hasSignature;
}

std::string Compiler::getIdentity() const {
  return fmt::format("sm_{}\n{}", architecture_, toolkit_.getIdentity());
}

NvrtcInput Compiler::makeInput(const SeSource &source, std::string_view text) const {
  NvrtcInput input;
  input.name = source.name && *source.name ? source.name : "<source>";
  input.text = fmt::format("{}{}", kit::getProbeHeader(), text);
  input.options = toList(source.options);
  // The probes need C++14.
  for (std::string &option : input.options)
    if (option.ends_with("-std=c++11") || option.ends_with("-std=c++03"))
      option = "--std=c++14";
  input.architecture = architecture_;
  input.relocatable = (source.flags & SE_COMPILE_OBJECT) != 0;
  return input;
}

Expected<plugin::Code> Compiler::compile(const SeSource &source) const {
  const kit::ProbedSource probed(
      source, fmt::format("#define __CUDA_ARCH__ {}0\n#define __CUDACC_RTC__ 1\n", architecture_));
  NvrtcInput input = makeInput(source, probed.getText());
  for (const char *const *list : {source.kernels, source.globals})
    for (const std::string &name : toList(list))
      input.nameExpressions.push_back(addressOf(name));
  auto output = runNvrtc(toolkit_, input);
  if (!output)
    return output.takeError();
  if (input.relocatable && !output->ptx.empty())
    return fail(ErrorCode::Unsupported, "objects for sm_{} need a newer CUDA toolkit than {}",
                architecture_, toolkit_.nvrtc.native());
  const auto symbols = readSymbols(output->cubin);
  if (!symbols)
    return symbols.takeError();

  kit::CodeBundle bundle = probed.decode(output->cubin);
  resolveKernels(bundle.kernels, *symbols, output->loweredNames);
  resolveGlobals(bundle.globals, *symbols, output->loweredNames);
  bundle.format = output->ptx.empty() ? "cubin" : "ptx";
  bundle.code = std::move(output->ptx.empty() ? output->cubin : output->ptx);
  return plugin::Code{std::string(input.relocatable ? objectFormat : moduleFormat), bundle.pack()};
}

Expected<std::vector<plugin::FieldLayout>>
Compiler::measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const {
  const auto output = runNvrtc(toolkit_, makeInput(source, kit::addMeasurements(source, queries)));
  if (!output)
    return output.takeError();
  return kit::decodeMeasurements(output->cubin, queries.size());
}

Expected<plugin::Code> Compiler::link(std::span<const std::string_view> objects) const {
  kit::CodeBundle linked;
  std::vector<kit::CodeBundle> inputs;
  for (const std::string_view bytes : objects) {
    auto object = kit::CodeBundle::unpack(bytes);
    if (!object)
      return object.takeError();
    if (object->format == "ptx")
      markSignatures(*object);
    linked.addSymbolsOf(inputs.emplace_back(std::move(*object)));
  }
  auto cubin = runJitLink(toolkit_, inputs, architecture_);
  if (!cubin)
    return cubin.takeError();
  linked.format = "cubin";
  linked.code = std::move(*cubin);
  return plugin::Code{std::string(moduleFormat), linked.pack()};
}

} // namespace streamexecutor::cuda
