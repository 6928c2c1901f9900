#include "compiler/frontend/Clang.h"

#include "compiler/frontend/Headers.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace streamexecutor::compiler {
namespace {

std::string getPrecompiledPath() {
  const std::string program = llvm::sys::fs::getMainExecutable("se-compile", nullptr);
  return (llvm::sys::path::parent_path(program) + "/../share/streamexecutor/prelude.pch").str();
}

std::vector<const char *> makeArguments(const Options &options, Prelude prelude,
                                        const std::string &path) {
  // sm_70 is the first architecture whose lanes can move independently.
  std::vector<const char *> arguments{"/usr/bin/clang++",
                                      "-x",
                                      "cuda",
                                      "--cuda-device-only",
                                      "--cuda-gpu-arch=sm_70",
                                      "-nocudainc",
                                      "-nocudalib",
                                      "--cuda-path=/nonexistent",
                                      "-nobuiltininc",
                                      "-fsyntax-only",
                                      "-std=c++17",
                                      "-O2",
                                      "-fno-exceptions",
                                      "-fno-math-errno",
                                      "-fno-strict-aliasing",
                                      "-fno-strict-return",
                                      "-ffp-contract=fast",
                                      "-fno-builtin-printf",
                                      "-fno-color-diagnostics",
                                      "-Wno-c++11-narrowing",
                                      "-Wno-register",
                                      "-Wno-pass-failed",
                                      "-D__CUDACC__",
                                      "-isystem",
                                      builtInFolder.data()};
  // Otherwise each source would instantiate the library's templates again.
  if (options.action == Options::Action::Precompile)
    arguments.push_back("-fpch-instantiate-templates");
  if (prelude != Prelude::System)
    arguments.push_back("-nostdinc");
  else
    arguments.push_back("-D__SE_SYSTEM_HEADERS");
  // The prelude is the same for every target.
  if (options.action != Options::Action::Precompile && options.target == Options::Target::Cpu)
    arguments.push_back("-D__SE_HOST__");
  if (options.target == Options::Target::OpenCl)
    arguments.push_back("-D__OPENCL_VERSION__=120");
  // Objects call each other's functions and use each other's variables.
  if (options.action == Options::Action::Object)
    arguments.push_back("-fgpu-rdc");
  for (const std::string &option : options.clangOptions)
    arguments.push_back(option.c_str());
  arguments.push_back(path.c_str());
  return arguments;
}

/// The user's macros, such as T, must not change its text. Those that start with an underscore are
/// meant for the system's headers.
void includePrelude(clang::PreprocessorOptions &options) {
  std::string text = "#include <Prelude.cuh>\n";
  for (const auto &macro : options.Macros) {
    const std::string name = macro.first.substr(0, macro.first.find_first_of("=("));
    if (!name.starts_with('_'))
      text = llvm::formatv(
          "#pragma push_macro(\"{0}\")\n#undef {0}\n{1}#pragma pop_macro(\"{0}\")\n", name, text);
  }
  const std::string path = (builtInFolder + "/Start.cuh").str();
  options.addRemappedFile(path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
  options.Includes.insert(options.Includes.begin(), path);
}

} // namespace

bool canUsePrecompiledPrelude(const Options &options) {
  const auto changesMeaning = [](llvm::StringRef option) {
    return option.starts_with("-f") || (option.starts_with("-std=") && option != "-std=c++17");
  };
  return options.action != Options::Action::Object &&
         llvm::none_of(options.clangOptions, changesMeaning) &&
         llvm::sys::fs::exists(getPrecompiledPath());
}

bool runClang(const Options &options, llvm::StringRef text, Prelude prelude,
              clang::FrontendAction &action, std::string &log) {
  llvm::raw_string_ostream messages(log);
  const auto format = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  format->ShowPresumedLoc = true;
  format->ShowCarets = true;
  format->TemplateBacktraceLimit = format->MacroBacktraceLimit = 10;
  clang::TextDiagnosticPrinter printer(messages, format.get());

  const std::string path =
      options.inputs[0] == "-" ? (builtInFolder + "/stdin/source.cu").str() : options.inputs[0];
  const auto files = createFileSystem(prelude != Prelude::System, path);
  clang::CreateInvocationOptions how;
  how.Diags = clang::CompilerInstance::createDiagnostics(format.get(), &printer, false);
  how.VFS = files;
  std::shared_ptr<clang::CompilerInvocation> invocation =
      clang::createInvocation(makeArguments(options, prelude, path), how);
  if (!invocation || how.Diags->hasErrorOccurred())
    return false;
  invocation->getPreprocessorOpts().addRemappedFile(
      path, llvm::MemoryBuffer::getMemBuffer(text, path).release());
  std::vector<std::string> &includes = invocation->getPreprocessorOpts().Includes;
  // This one depends on NDEBUG, so it is not precompiled.
  if (options.action != Options::Action::Precompile)
    includes.insert(includes.begin(), "Assert.cuh");
  if (prelude == Prelude::Precompiled)
    invocation->getPreprocessorOpts().ImplicitPCHInclude = getPrecompiledPath();
  else
    includePrelude(invocation->getPreprocessorOpts());
  // The system's headers, which the prelude makes device code, declare such functions.
  invocation->getLangOpts().CUDAAllowVariadicFunctions = true;
  invocation->getFrontendOpts().OutputFile = options.output;
  invocation->getFrontendOpts().DisableFree = true;
  // Lines for messages, with no debug information in the code.
  invocation->getCodeGenOpts().setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  invocation->getCodeGenOpts().DebugCompilationDir = ".";
  invocation->getCodeGenOpts().DiscardValueNames = options.printAfter.empty();
  invocation->getCodeGenOpts().ClearASTBeforeBackend = false;

  clang::CompilerInstance clang;
  clang.setInvocation(std::move(invocation));
  clang.createDiagnostics(&printer, false);
  clang.setVerboseOutputStream(messages);
  clang.createFileManager(files);
  return clang.ExecuteAction(action);
}

} // namespace streamexecutor::compiler
