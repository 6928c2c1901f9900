#include "compiler/frontend/Clang.h"

#include "compiler/frontend/Headers.h"

#include <streamexecutor/kit/detail/Text.h>

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace streamexecutor::compiler {
namespace {

std::string getPrecompiledPath() { return findDataFile("prelude.pch"); }

/// Those that choose the GPU and the headers.
std::vector<std::string> describeEnvironment(const Options &options, Prelude prelude) {
  std::vector<std::string> arguments;
  if (prelude == Prelude::Toolkit) {
    // Every driver for CUDA 12 takes PTX 8.0.
    arguments = {"--cuda-gpu-arch=" + options.architecture,
                 "--cuda-feature=+ptx80",
                 "-Xclang",
                 "-target-sdk-version=12.0",
                 "-isystem",
                 wrapperFolder.str()};
    if (options.fastMath)
      arguments.emplace_back("-fgpu-approx-transcendentals");
  } else {
    // sm_70 is the first architecture whose lanes can move independently.
    arguments = {"--cuda-gpu-arch=sm_70", "--cuda-feature=+ptx80", "-D__CUDACC__"};
    // As a built-in, it becomes a call of the driver's vprintf.
    if (options.target != Options::Target::Ptx)
      arguments.emplace_back("-fno-builtin-printf");
  }
  arguments.insert(arguments.end(), {"-isystem", builtInFolder.str()});
  if (!usesSystemHeaders(prelude)) {
    arguments.emplace_back("-nostdinc");
    return arguments;
  }
  arguments.emplace_back("-D__SE_SYSTEM_HEADERS");
  for (const std::string &folder : options.ccclFolders)
    arguments.insert(arguments.end(), {"-isystem", folder});
  // Debian's toolkit is there, and C++'s headers must come before that folder.
  if (!options.toolkit.empty() && options.toolkit != "/usr/include")
    arguments.insert(arguments.end(), {"-isystem", options.toolkit});
  if (!options.toolkit.empty())
    arguments.insert(arguments.end(), {"-isystem", options.toolkit + "/cccl"});
  return arguments;
}

std::vector<std::string> makeArguments(const Options &options, Prelude prelude,
                                       const std::string &path) {
  std::vector<std::string> arguments = kit::split(
      "/usr/bin/clang++ -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-path=/nonexistent "
      "-nobuiltininc -fsyntax-only -std=c++17 -O2 -fno-exceptions -fno-math-errno "
      "-fno-strict-aliasing -fno-strict-return -ffp-contract=fast -fno-color-diagnostics "
      "-ferror-limit=1000 -Wno-pass-failed "
      // NVIDIA's compilers allow these.
      "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal "
      "-Wno-dynamic-exception-spec -Wno-enum-constexpr-conversion -Wno-invalid-constexpr "
      "-Wno-missing-template-arg-list-after-template-kw");
  llvm::append_range(arguments, describeEnvironment(options, prelude));
  // Otherwise each source would instantiate the library's templates again.
  if (options.action == Options::Action::Precompile)
    arguments.emplace_back("-fpch-instantiate-templates");
  // The prelude is the same for every target.
  if (options.action != Options::Action::Precompile && options.target == Options::Target::Cpu)
    arguments.emplace_back("-D__SE_HOST__");
  if (options.target == Options::Target::OpenCl)
    arguments.emplace_back("-D__OPENCL_VERSION__=120");
  // Objects call each other's functions and use each other's variables.
  if (options.action == Options::Action::Object)
    arguments.insert(arguments.end(), {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  llvm::append_range(arguments, options.clangOptions);
  arguments.push_back(path);
  return arguments;
}

/// The user's macros, such as T, must not change its text. Those that start with an underscore are
/// meant for the system's headers.
void includePrelude(clang::PreprocessorOptions &options, Prelude prelude) {
  std::string text = prelude == Prelude::Toolkit  ? "#include <PtxPrelude.cuh>\n"
                     : prelude == Prelude::System ? "#include <SystemHeaders.cuh>\n"
                                                  : "#include <Prelude.cuh>\n";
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
  return options.action != Options::Action::Object && options.target != Options::Target::Ptx &&
         llvm::none_of(options.clangOptions, changesMeaning) &&
         llvm::sys::fs::exists(getPrecompiledPath());
}

bool runClang(const Options &options, const SourceText &text, Prelude prelude,
              clang::FrontendAction &action, clang::DiagnosticConsumer &log) {
  const std::string path =
      options.inputs[0] == "-" ? (builtInFolder + "/stdin/source.cu").str() : options.inputs[0];
  const auto files = createFileSystem(prelude, options.toolkit, path);
  clang::CreateInvocationOptions how;
  how.Diags = clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions, &log, false);
  how.VFS = files;
  const std::vector<std::string> arguments = makeArguments(options, prelude, path);
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(
      llvm::map_to_vector(arguments, [](const std::string &one) { return one.c_str(); }), how);
  if (!invocation || how.Diags->hasErrorOccurred())
    return false;
  invocation->getPreprocessorOpts().addRemappedFile(
      path, llvm::MemoryBuffer::getMemBuffer(text.main, path).release());
  for (const auto &[header, content] : text.headers)
    invocation->getPreprocessorOpts().addRemappedFile(
        header, llvm::MemoryBuffer::getMemBuffer(content, header).release());
  std::vector<std::string> &includes = invocation->getPreprocessorOpts().Includes;
  // These depend on NDEBUG and on the toolkit, so they are not precompiled.
  if (options.action != Options::Action::Precompile)
    includes.insert(includes.begin(),
                    {prelude == Prelude::Toolkit ? "assert.h" : "Assert.cuh", "Versions.cuh"});
  if (prelude == Prelude::Precompiled)
    invocation->getPreprocessorOpts().ImplicitPCHInclude = getPrecompiledPath();
  else
    includePrelude(invocation->getPreprocessorOpts(), prelude);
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
  clang.createDiagnostics(&log, false);
  clang.setVerboseOutputStream(llvm::nulls());
  clang.createFileManager(files);
  return clang.ExecuteAction(action);
}

} // namespace streamexecutor::compiler
