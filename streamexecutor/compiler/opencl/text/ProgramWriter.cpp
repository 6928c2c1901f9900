#include "compiler/opencl/text/ProgramWriter.h"

#include "compiler/opencl/SharedAddresses.h"
#include "compiler/opencl/text/Expressions.h"
#include "compiler/opencl/text/Spelling.h"
#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Parameters.h"

#include <llvm/ADT/StringExtras.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// On NVIDIA's GPUs a block of this size has room for all the registers that a thread can use.
constexpr unsigned maxUnlimitedThreads = 256;

std::string getParameterName(const Argument &parameter) {
  return "p" + std::to_string(parameter.getArgNo());
}

std::string spellList(ArrayRef<std::string> parameters) {
  return parameters.empty() ? "void" : join(parameters, ", ");
}

SmallVector<std::string> toArguments(ArrayRef<std::string> parameters) {
  return SmallVector<std::string>(map_range(parameters, [](StringRef declaration) {
    return declaration.substr(declaration.find_last_of(" *") + 1).str();
  }));
}

} // namespace

SmallVector<Function *> KernelForms::getAll() const {
  SmallVector<Function *> all{general, forNvidia, forSubGroups, wholeBlock};
  erase(all, nullptr);
  return all;
}

ProgramWriter::ProgramWriter(Program &program) : program_(program) {
  for (const auto &[global, name, bytes] : program.variables.constants) {
    const Align alignment = global->getParent()->getDataLayout().getPreferredAlign(global);
    text_ += fill("constant $0\n", {declareStorage(name, bytes.size(), alignment, bytes)});
  }
  for (const auto *variables : {&program.variables.constants, &program.variables.allocations})
    for (const Variable &variable : *variables)
      variableNames_[variable.global] = variable.name;
}

Names ProgramWriter::getNames(Function &function) const {
  Names names;
  for (const GlobalObject *global : findReferences(function))
    if (variableNames_.contains(global))
      names[global] = variableNames_.at(global);
  for (const Argument &parameter : function.args())
    names[&parameter] = (isPassedByAddress(parameter) ? "&" : "") + getParameterName(parameter);
  return names;
}

std::string ProgramWriter::writeBodyOf(Function &function) {
  Names names = getNames(function);
  const std::string shared = declareSharedArrays(function, names);
  return shared + writeBody(function, std::move(names), program_.refusals);
}

/// PoCL leaves a function alone unless it inlines it into the kernel. It inlines one that has
/// unreachable code whatever it is told, so a second function stands between them. Neither may be
/// static, or Clang would put the addresses of the shared arrays into it, and PoCL gives each block
/// its own only in the kernel.
std::string ProgramWriter::writeWholeBlock(Function &function, const std::string &name,
                                           ArrayRef<std::string> parameters) {
  Names names = getNames(function);
  const std::string shared = declareSharedArrays(function, names);
  SmallVector<std::string> all(parameters), arguments = toArguments(parameters);
  for (const GlobalObject *global : findReferences(function))
    if (isSharedVariable(global) && !global->isDeclaration()) {
      const std::string parameter = "p" + std::to_string(all.size());
      all.push_back("local char *restrict " + parameter);
      arguments.push_back("(local char *)" + std::exchange(names[global], parameter));
    }
  for (const Index index :
       enum_seq(Index::Block, Index::Lane, force_iteration_on_noniterable_enum)) {
    all.push_back("uint " + getIndexParameter(index));
    arguments.push_back(spellIndexCall(index));
  }
  return fill("__attribute__((noinline)) void se_threads_$0($1) {\n$2}\n"
              "__attribute__((noinline)) void se_block_$0($1) {\n  se_threads_$0($3);\n}\n"
              "SE_BLOCK_KERNEL void $0($4) {\n$5  if (se_runs_block())\n    se_block_$0($6);\n}\n",
              {name, spellList(all),
               writeBody(function, std::move(names), program_.refusals, "SE_BLOCK_LOOP"),
               join(toArguments(all), ", "), spellList(parameters), shared, join(arguments, ", ")});
}

void ProgramWriter::addFunctions(ArrayRef<Function *> functions) {
  SmallVector<std::string> heads;
  for (Function *function : functions) {
    function->setName("se_function" + Twine(heads.size()));
    SmallVector<std::string> parameters;
    for (const Argument &parameter : function->args())
      parameters.push_back(spellType(parameter.getType()) + " " + getParameterName(parameter));
    heads.push_back(fill("static $0 $1($2)", {spellType(function->getReturnType()),
                                              function->getName().str(), spellList(parameters)}));
    text_ += heads.back() + ";\n";
  }
  for (const auto &[function, head] : zip_equal(functions, heads))
    text_ += "\n" + head + " {\n" + writeBodyOf(*function) + "}\n";
}

std::string ProgramWriter::declareParameter(const Argument &parameter,
                                            const plugin::Parameter &described) {
  const std::string name = getParameterName(parameter);
  if (described.kind == SE_ARGUMENT_MEMORY)
    return (parameter.hasNoAliasAttr() ? "global char *restrict " : "global char *") + name;
  // A pointer is a function's number, and a kernel cannot take a bool.
  if (!isPassedByAddress(parameter))
    return (parameter.getType()->isPointerTy()    ? "ulong"
            : parameter.getType()->isIntegerTy(1) ? "uchar"
                                                  : spellType(parameter.getType())) +
           " " + name;
  const std::uint64_t bytes = parameter.getDereferenceableBytes();
  const Align alignment = commonAlignment(parameter.getParamAlign().valueOrOne(), bytes);
  const std::string type =
      fill("se_struct_$0_$1", {std::to_string(bytes), std::to_string(alignment.value())});
  if (structNames_.insert(type).second)
    text_ += fill("typedef struct { $0 } $1;\n", {declareStorage("units", bytes, alignment), type});
  return type + " " + name;
}

HiddenParameters ProgramWriter::addKernel(const kit::Symbol &symbol, const KernelForms &forms) {
  SmallVector<std::string> parameters;
  for (const auto &[parameter, described] : zip_equal(forms.general->args(), symbol.parameters))
    parameters.push_back(declareParameter(parameter, described));

  HiddenParameters hidden;
  SmallVector<GlobalObject *> used;
  for (Function *form : forms.getAll()) {
    used.append(findReferences(*form));
    hidden.mayFail |= mayFail(*form);
  }
  hidden.hasDynamicShared = any_of(used, [](const GlobalObject *global) {
    return isSharedVariable(global) && global->isDeclaration();
  });
  for (const auto &[place, variable] : enumerate(program_.variables.allocations))
    if (is_contained(used, variable.global)) {
      hidden.variables.push_back(place);
      parameters.push_back("global char *" + variable.name);
    }
  if (hidden.mayFail)
    parameters.emplace_back("global uint *se_failure");
  if (hidden.hasDynamicShared) // The type gives it CUDA's alignment.
    parameters.push_back(("local uint4 *" + dynamicSharedName).str());
  hidden.readsSharedSize = readsSharedSize(*forms.general);
  if (hidden.readsSharedSize)
    parameters.emplace_back("uint se_shared_bytes");

  const auto prefer = [](const char *condition, const std::string &first,
                         const std::string &other) {
    return fill("#if $0\n$1#else\n$2#endif\n", {condition, first, other});
  };
  std::string text = writeBodyOf(*forms.general);
  if (forms.forNvidia)
    text = prefer("SE_HAS_PTX", writeBodyOf(*forms.forNvidia), text);
  if (symbol.value > maxUnlimitedThreads)
    text = fill("  SE_LAUNCH_BOUND($0);\n$1", {std::to_string(symbol.value), text});
  text = fill("kernel void $0($1) {\n$2}\n", {symbol.symbol, spellList(parameters), text});
  if (forms.wholeBlock)
    text = prefer(forms.risk == Risk::Loops ? "SE_MISCOMPILES_LOOPS"
                                            : "SE_MISCOMPILES_LOOPS || SE_MISCOMPILES_TANGLES",
                  writeWholeBlock(*forms.wholeBlock, symbol.symbol, parameters), text);
  if (forms.forSubGroups)
    text += fill("#if SE_HAS_WARPS\nSE_WARP_KERNEL void se_in_warps_$0($1) {\n$2}\n#endif\n",
                 {symbol.symbol, spellList(parameters), writeBodyOf(*forms.forSubGroups)});
  text_ += "\n" + text;
  return hidden;
}

} // namespace streamexecutor::compiler::opencl
