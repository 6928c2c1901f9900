#include "compiler/passes/Refusals.h"

#include <llvm/ADT/StringExtras.h>

namespace streamexecutor::compiler {

void Refusals::add(const Instruction &where, const Twine &what) {
  messages_.insert((describePlace(where) + ": error: " + target_ + " cannot run " + what).str());
}

void Refusals::remove(Instruction &where, const Twine &what) {
  add(where, what);
  // Unlike a constant, this does not make the code that depends on it dead.
  replace(&where,
          where.use_empty()
              ? nullptr
              : Builder(&where).CreateLoad(
                    where.getType(), addVariable(*where.getFunction(), where.getType()), true));
}

llvm::Error Refusals::toError() const {
  if (messages_.empty())
    return llvm::Error::success();
  return llvm::make_error<UnsupportedError>(join(messages_, "\n"), inconvertibleErrorCode());
}

} // namespace streamexecutor::compiler
