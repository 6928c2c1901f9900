#include "compiler/cpu/Linker.h"

#include "compiler/Options.h"

#include <lld/Common/Driver.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace streamexecutor::compiler {
namespace {

std::string findLibraryWith(const char *symbol) {
  Dl_info library{};
  dladdr(dlsym(RTLD_NEXT, symbol), &library);
  return library.dli_fname ? library.dli_fname : symbol;
}

bool callsLibraries(StringRef bytes) {
  const auto file = cantFail(object::ObjectFile::createObjectFile({bytes, "object"}));
  return any_of(file->symbols(), [](const object::SymbolRef &symbol) {
    return (cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined) != 0;
  });
}

std::string getPath(int file) { return "/proc/self/fd/" + std::to_string(file); }

llvm::Error describeFileError(std::error_code code) {
  return makeError("cannot write the compiled code: " + code.message());
}

} // namespace

llvm::Expected<std::string> linkSharedObject(StringRef object, bool isForOtherMachines) {
  // The files are in memory, so nothing is left behind however the process ends.
  const int input = memfd_create("object", 0), output = memfd_create("module", 0);
  if (input < 0 || output < 0)
    return describeFileError(errnoAsErrorCode());
  raw_fd_ostream file(input, false);
  file << object;
  file.flush();
  if (const std::error_code code = file.error()) {
    file.clear_error();
    return describeFileError(code);
  }

  std::vector<std::string> words{"ld.lld",      "-shared",
                                 "-Bsymbolic",  "--no-undefined",
                                 "--as-needed", "--allow-shlib-undefined",
                                 "--threads=1", "-znow",
                                 "-o",          "-",
                                 getPath(input)};
  // Reading the libraries' symbols is most of a small kernel's link.
  if (callsLibraries(object)) {
    const std::string sleef = findLibraryWith("Sleef_expf_u10");
    words.insert(words.end(), {sleef, findLibraryWith("erff"), findLibraryWith("printf"),
                               findLibraryWith("__udivti3")});
    if (!isForOtherMachines)
      words.insert(words.end(), {"-rpath", sys::path::parent_path(sleef).str()});
  }
  const SmallVector<const char *> arguments(
      map_range(words, [](const std::string &word) { return word.c_str(); }));
  // LLD replaces a named output by renaming another file, so it gets the standard output instead.
  outs().flush();
  const int standardOutput = dup(STDOUT_FILENO);
  dup2(output, STDOUT_FILENO);
  std::string messages;
  raw_string_ostream log(messages);
  const bool linked = lld::elf::link(arguments, log, log, false, false);
  outs().flush();
  dup2(standardOutput, STDOUT_FILENO);
  if (outs().has_error())
    return describeFileError(outs().error());
  if (!linked) {
    // Its other lines name the files in memory.
    std::string reasons;
    for (StringRef line : split(messages, '\n'))
      if (line.consume_front("ld.lld: "))
        reasons += (line + "\n").str();
    return makeError(reasons);
  }
  const auto product = MemoryBuffer::getFile(getPath(output));
  if (!product)
    return describeFileError(product.getError());
  return (*product)->getBuffer().str();
}

} // namespace streamexecutor::compiler
