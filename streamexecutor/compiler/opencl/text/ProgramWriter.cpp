#include "compiler/opencl/text/ProgramWriter.h"

#include "compiler/opencl/text/Body.h"
#include "compiler/opencl/text/Spelling.h"
#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Parameters.h"

#include <llvm/ADT/StringExtras.h>

namespace streamexecutor::compiler::opencl {
namespace {

std::string getParameterName(const Argument &parameter) {
  return "p" + std::to_string(parameter.getArgNo());
}

} // namespace

ProgramWriter::ProgramWriter(Program &program) : program_(program) {
  for (const auto &[global, name, bytes] : program.variables.constants) {
    const Align alignment = global->getParent()->getDataLayout().getPreferredAlign(global);
    text_ += fill("constant $0\n", {declareStorage(name, bytes.size(), alignment, bytes)});
  }
  for (const auto *variables : {&program.variables.constants, &program.variables.allocations})
    for (const Variable &variable : *variables)
      variableNames_[variable.global] = variable.name;
}

std::string ProgramWriter::writeBodyOf(Function &function) {
  DenseMap<const Value *, std::string> names;
  for (const GlobalObject *global : findReferences(function))
    if (variableNames_.contains(global))
      names[global] = variableNames_[global];
  for (const Argument &parameter : function.args())
    names[&parameter] = (isPassedByAddress(parameter) ? "&" : "") + getParameterName(parameter);
  return writeBody(function, std::move(names), program_.refusals);
}

void ProgramWriter::addFunctions(ArrayRef<Function *> functions) {
  SmallVector<std::string> heads;
  for (Function *function : functions) {
    function->setName("se_function" + Twine(heads.size()));
    SmallVector<std::string> parameters;
    for (const Argument &parameter : function->args())
      parameters.push_back(spellType(parameter.getType()) + " " + getParameterName(parameter));
    heads.push_back(
        fill("static $0 $1($2)", {spellType(function->getReturnType()), function->getName().str(),
                                  parameters.empty() ? "void" : join(parameters, ", ")}));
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

HiddenParameters ProgramWriter::addKernel(const kit::Symbol &symbol, Function &kernel,
                                          Function *forNvidia) {
  SmallVector<std::string> parameters;
  for (const auto &[parameter, described] : zip_equal(kernel.args(), symbol.parameters))
    parameters.push_back(declareParameter(parameter, described));

  SmallVector<GlobalObject *> used = findReferences(kernel);
  if (forNvidia)
    used.append(findReferences(*forNvidia));
  HiddenParameters hidden{{},
                          mayFail(kernel) || (forNvidia && mayFail(*forNvidia)),
                          any_of(used, [](const GlobalObject *global) {
                            return isSharedVariable(global) && global->isDeclaration();
                          })};
  for (const auto &[place, variable] : enumerate(program_.variables.allocations))
    if (is_contained(used, variable.global)) {
      hidden.variables.push_back(place);
      parameters.push_back("global char *" + variable.name);
    }
  if (hidden.mayFail)
    parameters.emplace_back("global uint *se_failure");
  if (hidden.hasDynamicShared) // The type gives it CUDA's alignment.
    parameters.push_back(("local uint4 *" + dynamicSharedName).str());

  text_ += fill("\nkernel void $0($1) {\n",
                {symbol.symbol, parameters.empty() ? "void" : join(parameters, ", ")});
  if (forNvidia)
    text_ += "#if SE_HAS_PTX\n" + writeBodyOf(*forNvidia) + "#else\n  SE_BEFORE_HARD_BARRIERS\n" +
             writeBodyOf(kernel) + "#endif\n}\n";
  else
    text_ += writeBodyOf(kernel) + "}\n";
  return hidden;
}

} // namespace streamexecutor::compiler::opencl
