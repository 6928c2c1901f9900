#include "compiler/Unit.h"

#include "compiler/CpuAbi.h"
#include "compiler/Options.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/raw_ostream.h>

namespace streamexecutor::compiler {

std::string writeBitcode(const llvm::Module &module) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  llvm::WriteBitcodeToFile(module, stream);
  return bytes;
}

llvm::Expected<Unit> readBitcode(llvm::StringRef bitcode, llvm::LLVMContext &context) {
  auto module = llvm::parseBitcodeFile({bitcode, "bitcode"}, context);
  if (!module)
    return module.takeError();
  return Unit{std::move(*module), {}, {}};
}

llvm::Expected<Unit> linkUnits(llvm::ArrayRef<std::string> objects, llvm::LLVMContext &context) {
  Unit whole;
  for (const std::string &bytes : objects) {
    const auto object = kit::CodeBundle::unpack(bytes);
    if (!object || object->format != objectFormat)
      return makeError("an input of --link is not an object that this se-compile made");
    llvm::Expected<Unit> part = readBitcode(object->code, context);
    if (!part)
      return part.takeError();
    whole.bundle.addSymbolsOf(*object);
    // The context prints what is wrong, such as a function that is defined twice.
    if (!whole.module)
      whole.module = std::move(part->module);
    else if (llvm::Linker::linkModules(*whole.module, std::move(part->module)))
      return makeError("the objects cannot be linked");
  }
  return whole;
}

} // namespace streamexecutor::compiler
