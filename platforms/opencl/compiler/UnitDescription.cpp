/// \file
/// What a unit reports of its code: its symbols, and the signatures of its kernels and functions.
#include "opencl/compiler/Functions.h"
#include "opencl/compiler/Symbols.h"
#include "opencl/compiler/Unit.h"

#include <fmt/format.h>

#include <algorithm>

namespace streamexecutor::opencl {
namespace {

using kit::Symbol;

/// PoCL's macros rename a kernel that has a built-in function's name, such as `step`.
std::string_view getSourceName(std::string_view kernel) {
  constexpr std::string_view renamed = "_cl_";
  return kernel.substr(kernel.starts_with(renamed) ? renamed.size() : 0);
}

} // namespace

// A type with no size, such as an opaque struct, fails the whole build. Halving isolates it, and it
// stays unknown.
void Unit::learnTypes(const std::vector<std::string> &names) {
  if (names.empty())
    return;
  if (const auto program = buildAlone(Types::ask(names)))
    return consumeError(types_.learn(names, *program));
  if (names.size() == 1 || !buildAlone({}))
    return;
  const auto middle = names.begin() + static_cast<std::ptrdiff_t>(names.size() / 2);
  learnTypes({names.begin(), middle});
  learnTypes({middle, names.end()});
}

void Unit::needSignatureTypes() {
  for (const Declaration &symbol : declarations_.symbols)
    if (symbol.isKernel && std::ranges::none_of(symbol.signature, &DeclaredType::isOpaque))
      types_.need(symbol);
  for (const Declaration &function : exports_)
    types_.need(function);
  for (const Declaration &type : declarations_.functionTypes)
    types_.need(type);
}

bool Unit::isDispatchUndecided() const {
  for (const Declaration &type : declarations_.functionTypes)
    for (const Declaration &function : exports_)
      if (compareShapes(getShape(type, types_), getShape(function, types_)) ==
          ShapeMatch::Undecided)
        return true;
  return false;
}

kit::CodeBundle Unit::describeFunctions() const {
  std::set<std::string_view> functions, variables;
  for (const Declaration &symbol : declarations_.symbols)
    (symbol.signature.empty() ? variables : functions).insert(symbol.name);

  kit::CodeBundle bundle;
  for (const Declaration &symbol : declarations_.symbols) {
    std::string uses;
    for (const std::string &name : symbol.uses)
      uses += variables.contains(name) ? name + ' ' : "";
    for (const std::string &name : symbol.calls)
      uses += functions.contains(name) ? name + ' ' : "";
    for (const std::string &type : symbol.calledTypes)
      uses += getDispatcherName(type) + ' ';
    const std::uint64_t flags = (symbol.isDefined ? SymbolIsDefined : SymbolFlags{}) |
                                (symbol.isExternal ? SymbolIsExternal : SymbolFlags{}) |
                                (symbol.isOverloaded ? SymbolIsOverloaded : SymbolFlags{});
    bundle.globals.push_back({symbol.name, uses, {}, flags});
  }
  for (const Declaration &type : declarations_.functionTypes) {
    bundle.globals.push_back(
        {getDispatcherName(type.name), {}, getShape(type, types_), SymbolIsDispatcher});
    bundle.globals.push_back(
        {fmt::format("{}call_{}", prefix_, type.name), {}, {}, SymbolIsDefined | SymbolIsExternal});
  }
  for (const Declaration &function : exports_) {
    const std::string thunk = getThunkName(function);
    bundle.globals.push_back(
        {thunk, function.name, getShape(function, types_), SymbolIsDefined | SymbolIsExternal});
    bundle.functions.push_back({function.name, thunk, describe(function.signature)});
  }
  return bundle;
}

std::vector<Symbol> Unit::describeKernels(const Program *program) {
  std::vector<Symbol> kernels;
  std::vector<std::vector<DeclaredType>> signatures;
  const auto add = [&](const std::string &name, std::vector<DeclaredType> signature, bool isKnown,
                       bool hasPlaceholder) {
    Symbol &kernel = kernels.emplace_back(Symbol{std::string(getSourceName(name)), name, {}});
    if (isKnown)
      kernel.flags |= SE_KERNEL_HAS_SIGNATURE;
    if (hasPlaceholder)
      kernel.flags |= KernelHasPlaceholder;
    if (std::ranges::any_of(signature, &DeclaredType::isOpaque)) {
      kernel.flags |= KernelTakesOpaqueType;
      signature.clear();
    }
    for (const DeclaredType &type : signature)
      types_.need(type.base);
    signatures.push_back(std::move(signature));
  };

  const std::vector<Declaration> &symbols = declarations_.symbols;
  std::vector<std::string> names = program ? program->getKernelNames() : std::vector<std::string>();
  for (const Declaration &symbol : symbols) {
    if (!program && symbol.isKernel)
      names.push_back(symbol.name);
    if (!symbol.isDefined)
      std::erase(names, symbol.name); // A stub.
  }
  std::erase_if(names, isProbeKernel);
  for (const std::string &name : names) {
    const auto declared = std::ranges::find(symbols, getSourceName(name), &Declaration::name);
    const auto reported = program ? program->getArguments(name) : make_error("no program");
    std::vector<DeclaredType> signature;
    const bool isDeclared = declared != symbols.end() && declared->isKernel;
    if (reported)
      std::ranges::transform(*reported, std::back_inserter(signature), toDeclaredType);
    else if (isDeclared)
      signature.assign(declared->signature.begin() + 1, declared->signature.end());
    const bool hasPlaceholder = isDeclared && needsPlaceholder(*declared);
    if (hasPlaceholder)
      signature.clear();
    add(name, std::move(signature), reported || isDeclared, hasPlaceholder);
  }

  learnTypes(types_.takeNeeded());
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    kernels[k].parameters = describe(signatures[k]);
    for (std::size_t i = 0; i < signatures[k].size(); ++i)
      if (signatures[k][i].space == "local")
        kernels[k].parameters[i].kind = SE_ARGUMENT_SHARED;
  }
  return kernels;
}

std::vector<plugin::Parameter> Unit::describe(std::span<const DeclaredType> types) const {
  std::vector<plugin::Parameter> parameters;
  for (const DeclaredType &type : types)
    parameters.push_back(types_.describe(type));
  return parameters;
}

} // namespace streamexecutor::opencl
