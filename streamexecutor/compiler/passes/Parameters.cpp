#include "compiler/passes/Parameters.h"

#include "compiler/passes/Primitives.h"

namespace streamexecutor::compiler {
namespace {

constexpr StringRef byAddressAttribute = "se-by-address";

} // namespace

void copyStructParameters(Function &kernel) {
  for (Argument &parameter : kernel.args()) {
    if (!parameter.hasByValAttr())
      continue;
    Type *type = parameter.getParamByValType();
    const Align alignment = parameter.getParamAlign().valueOrOne();
    const std::uint64_t bytes = kernel.getParent()->getDataLayout().getTypeAllocSize(type);
    Builder ir(&kernel.getEntryBlock().front());
    AllocaInst *copy = ir.CreateAlloca(type);
    copy->setAlignment(alignment);
    parameter.replaceAllUsesWith(copy);
    ir.CreateMemCpy(copy, alignment, &parameter, alignment, bytes);
    parameter.removeAttr(Attribute::ByVal);
    AttrBuilder facts(kernel.getContext());
    facts.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
    parameter.addAttrs(facts.addDereferenceableAttr(bytes).addAttribute(byAddressAttribute));
  }
}

void dropRestrictAroundWaits(Module &module) {
  for (Function &function : module)
    if (function.hasFnAttribute(waitsAttribute))
      for (Argument &parameter : function.args())
        if (!isPassedByAddress(parameter))
          parameter.removeAttr(Attribute::NoAlias);
}

bool isPassedByAddress(const Argument &parameter) {
  return parameter.getParent()->getAttributes().hasParamAttr(parameter.getArgNo(),
                                                             byAddressAttribute);
}

} // namespace streamexecutor::compiler
