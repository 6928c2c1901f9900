#include "compiler/ptx/Assembly.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace streamexecutor::compiler {

void copyOverwrittenInputs(Function &function) {
  for (CallInst *call : collect<CallInst>(function)) {
    const auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
    if (!assembly)
      continue;
    unsigned argument = 0;
    for (const auto &[number, constraint] : enumerate(assembly->ParseConstraints())) {
      if (!constraint.hasArg())
        continue;
      Use &input = call->getArgOperandUse(argument++);
      const std::string &kind = constraint.Codes.front();
      // A destination stands right after its opcode.
      const Regex written(formatv("[a-z][a-z0-9]*[ \t]+\\${0}[ \t]*,", number).str());
      if (!StringRef("hrlfd").contains(kind) || !written.match(assembly->getAsmString()))
        continue;
      Type *type = input->getType();
      const unsigned bits = kind == "h" ? 16 : kind == "r" || kind == "f" ? 32 : 64;
      InlineAsm *move = InlineAsm::get(FunctionType::get(type, type, false),
                                       formatv("mov.b{0} $0, $1;", bits).str(),
                                       formatv("={0},{0}", kind).str(), true);
      input = Builder(call).CreateCall(move, input.get());
    }
  }
}

} // namespace streamexecutor::compiler
