#include "compiler/frontend/FrontEnd.h"

#include "compiler/Stages.h"
#include "compiler/frontend/Clang.h"
#include "compiler/frontend/Description.h"
#include "compiler/frontend/Headers.h"
#include "compiler/frontend/Interface.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/xxhash.h>

namespace streamexecutor::compiler {
namespace {

/// What one run of Clang has found.
struct Attempt {
  Unit unit;
  std::string messages;
  std::vector<std::string> includedFiles;
  bool wantsSystemHeaders = false;
  bool sawSource = false;
};

class IncludeWatcher final : public clang::PPCallbacks {
public:
  explicit IncludeWatcher(Attempt &attempt) : attempt_(attempt) {}

  void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef name, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    attempt_.wantsSystemHeaders |= !file || isStandIn(name);
    if (file && !file->getName().starts_with(builtInFolder) &&
        !llvm::is_contained(attempt_.includedFiles, file->getName()))
      attempt_.includedFiles.emplace_back(file->getName());
  }

private:
  Attempt &attempt_;
};

/// Device code would silently compute with a double instead.
void refuseLongDouble(clang::Preprocessor &preprocessor) {
  preprocessor.setTokenWatcher(
      [&preprocessor, previous = clang::tok::unknown](const clang::Token &token) mutable {
        const std::array pair{std::exchange(previous, token.getKind()), token.getKind()};
        if (llvm::is_contained(pair, clang::tok::kw_long) &&
            llvm::is_contained(pair, clang::tok::kw_double) &&
            !preprocessor.getSourceManager().isInSystemHeader(token.getLocation()))
          preprocessor.Diag(token, preprocessor.getDiagnostics().getCustomDiagID(
                                       clang::DiagnosticsEngine::Error, "there is no long double"));
      });
}

class Reader final : public clang::ASTFrontendAction {
public:
  Reader(const Options &options, std::string prefix, llvm::LLVMContext &context, Attempt &attempt)
      : options_(options), prefix_(std::move(prefix)), context_(context), attempt_(attempt) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &clang,
                                                        llvm::StringRef) override {
    clang.getPreprocessor().addPPCallbacks(std::make_unique<IncludeWatcher>(attempt_));
    refuseLongDouble(clang.getPreprocessor());
    generator_ = clang::CreateLLVMCodeGen(
        clang.getDiagnostics(), "kernels", &clang.getVirtualFileSystem(),
        clang.getHeaderSearchOpts(), clang.getPreprocessorOpts(), clang.getCodeGenOpts(), context_);
    return std::unique_ptr<clang::ASTConsumer>(generator_);
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance &clang = getCompilerInstance();
    attempt_.sawSource = true;
    if (clang.getDiagnostics().hasErrorOccurred())
      return;
    const Interface interface = findInterface(options_, clang.getASTContext());
    attempt_.unit.bundle = exportInterface(interface, prefix_, *generator_);
    if (!options_.measurements.empty())
      attempt_.unit.description = describeMeasurements(interface);
    else if (options_.action == Options::Action::Describe)
      attempt_.unit.description = describe(interface, attempt_.includedFiles);
    attempt_.unit.module.reset(generator_->ReleaseModule());
  }

  const Options &options_;
  const std::string prefix_;
  llvm::LLVMContext &context_;
  Attempt &attempt_;
  clang::CodeGenerator *generator_ = nullptr;
};

Attempt compile(const Options &options, const std::string &text, Prelude prelude,
                llvm::LLVMContext &context) {
  Attempt attempt;
  // Objects are linked by these names, so no two sources may share them.
  const std::string prefix =
      "__se_" + llvm::utohexstr(llvm::xxh3_64bits(text + llvm::join(options.clangOptions, " ")));
  Reader action(options, prefix, context, attempt);
  if (!runClang(options, text, prelude, action, attempt.messages))
    attempt.unit.module.reset();
  return attempt;
}

std::string nameSource(llvm::StringRef name) {
  std::string directive = "#line 1 \"";
  for (const char c : name) {
    if (c == '"' || c == '\\')
      directive += '\\';
    directive += c == '\n' || c == '\r' ? ' ' : c;
  }
  return directive + "\"\n";
}

/// With the quickest prelude that will do.
Attempt compile(const Options &options, const std::string &text, llvm::LLVMContext &context) {
  const bool isPrecompiled = canUsePrecompiledPrelude(options);
  Attempt attempt =
      compile(options, text, isPrecompiled ? Prelude::Precompiled : Prelude::BuiltIn, context);
  // Clang refuses what another version of it precompiled.
  if (isPrecompiled && !attempt.sawSource)
    attempt = compile(options, text, Prelude::BuiltIn, context);
  if (!attempt.unit.module && attempt.wantsSystemHeaders) {
    Attempt second = compile(options, text, Prelude::System, context);
    // On a machine without the system's headers, the first messages are those about the source.
    if (!llvm::StringRef(second.messages).contains("'math.h' file not found"))
      attempt = std::move(second);
  }
  return attempt;
}

/// The source with what Clang's messages show that it takes for granted: that a function is for
/// the device unless it says otherwise, as NVRTC has it here, and OpenCL's short names for types.
std::string excuse(const std::string &source, llvm::StringRef messages) {
  std::string types;
  for (const std::string type : {"char", "long"})
    if (messages.contains("'u" + type + "'"))
      types += llvm::formatv("typedef unsigned {0} u{0};\n", type);
  if (!messages.contains("__host__ function") && types.empty())
    return source;
  return types + "#pragma clang force_cuda_host_device begin\n" + source +
         "\n\n#pragma clang force_cuda_host_device end\n";
}

/// CUDA code often passes a variable that only some lanes have set, above all to a shuffle. Clang
/// promises that no argument is unset, and LLVM would conclude that every lane has set it.
void allowUnsetValues(llvm::Function &function) {
  const auto allow = [](auto &holder) {
    holder.removeRetAttr(llvm::Attribute::NoUndef);
    for (unsigned i = 0; i < holder.arg_size(); ++i)
      holder.removeParamAttr(i, llvm::Attribute::NoUndef);
  };
  allow(function);
  for (llvm::Instruction &instruction : instructions(function)) {
    instruction.setMetadata(llvm::LLVMContext::MD_noundef, nullptr);
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      allow(*call);
  }
}

} // namespace

llvm::Error precompilePrelude(const Options &options) {
  clang::GeneratePCHAction action;
  std::string messages;
  return runClang(options, "", Prelude::BuiltIn, action, messages) ? llvm::Error::success()
                                                                   : makeError(messages);
}

llvm::Expected<Unit> runFrontEnd(const Options &options, llvm::StringRef text,
                                 llvm::LLVMContext &context) {
  text.consume_front("\xEF\xBB\xBF");
  const std::string source =
      nameSource(options.name.empty() ? options.inputs[0] : options.name) + text.str();
  const std::string exports = spellExports(options);
  Attempt attempt = compile(options, source + exports, context);
  if (!attempt.unit.module)
    if (const std::string excused = excuse(source, attempt.messages); excused != source)
      attempt = compile(options, excused + exports, context);
  if (!attempt.unit.module)
    return makeError(attempt.messages);
  llvm::errs() << attempt.messages;
  llvm::for_each(*attempt.unit.module, allowUnsetValues);
  endStage(options, "frontend", *attempt.unit.module);
  return std::move(attempt.unit);
}

} // namespace streamexecutor::compiler
