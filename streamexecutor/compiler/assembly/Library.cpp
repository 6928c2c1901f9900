#include "compiler/assembly/Library.h"

#include "compiler/Limits.h"
#include "compiler/frontend/FrontEnd.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Linker/Linker.h>

namespace streamexecutor::compiler::assembly {
namespace {

std::string spellInCuda(const Type *type) {
  return type->isPointerTy()     ? "void *"
         : type->isFloatTy()     ? "float "
         : type->isDoubleTy()    ? "double "
         : type->isIntegerTy(64) ? "unsigned long long "
                                 : "unsigned ";
}

} // namespace

Value *Library::emit(Builder &ir, const Twine &expression, Type *result,
                     ArrayRef<Value *> arguments) {
  // Narrow integers would need the attributes that say how they are extended.
  const auto promote = [&](Type *type) {
    return type->isIntegerTy() && type->getIntegerBitWidth() < 32 ? ir.getInt32Ty() : type;
  };
  SmallVector<Value *> promoted;
  SmallVector<Type *> types;
  SmallVector<std::string> parameters;
  for (Value *argument : arguments) {
    types.push_back(promote(argument->getType()));
    promoted.push_back(ir.CreateZExt(argument, types.back()));
    parameters.push_back(spellInCuda(types.back()) + static_cast<char>('a' + parameters.size()));
  }
  const std::string rest =
      ("(" + join(parameters, ", ") + ") { return " + expression + "; }\n").str();
  Function *&function = functions_[spellInCuda(result) + rest];
  if (!function) {
    const std::string name = "__se_instruction" + std::to_string(functions_.size());
    function =
        Function::Create(FunctionType::get(promote(result), types, false),
                         GlobalValue::ExternalLinkage, name, ir.GetInsertBlock()->getModule());
    source_ += "extern \"C\" __device__ " + spellInCuda(result) + name + rest;
  }
  return ir.CreateTrunc(ir.CreateCall(function, promoted), result);
}

llvm::Error Library::link(const Options &options, Module &module) const {
  if (source_.empty())
    return llvm::Error::success();
  Options own;
  own.target = options.target;
  own.inputs = {"-"};
  own.name = "<se-compile>/instructions.cu";
  for (const Function *function : make_second_range(functions_))
    own.functions.emplace_back(function->getName());
  const bool hasHelpers = StringRef(source_).contains("__se::ptx::");
  llvm::Expected<Unit> unit =
      runFrontEnd(own, (hasHelpers ? "#include <Ptx.cuh>\n" : "") + source_, module.getContext());
  enterPhase(Phase::BackEnd, options, options.name.empty() ? options.inputs[0] : options.name);
  if (!unit)
    return unit.takeError();
  if (Linker::linkModules(module, std::move(unit->module), Linker::LinkOnlyNeeded))
    return makeError("the device library cannot be linked with the source's inline PTX");
  return llvm::Error::success();
}

} // namespace streamexecutor::compiler::assembly
