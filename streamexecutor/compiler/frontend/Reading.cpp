#include "compiler/frontend/Reading.h"

#include "compiler/frontend/Description.h"
#include "compiler/frontend/HostDeclarations.h"
#include "compiler/frontend/Reach.h"
#include "compiler/frontend/Redeclarations.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace streamexecutor::compiler {
namespace {

/// The functions and other constants that the exports lead to.
llvm::SetVector<const llvm::Constant *> findReached(const Unit &unit) {
  std::vector<const llvm::Constant *> roots;
  for (const auto *symbols : {&unit.bundle.kernels, &unit.bundle.functions, &unit.bundle.globals})
    for (const kit::Symbol &symbol : *symbols)
      roots.push_back(unit.module->getNamedGlobal(symbol.symbol));
  return findReachedFrom(roots);
}

class Reader final : public clang::ASTFrontendAction {
public:
  Reader(const Options &options, std::string prefix, bool passesOverMissingHeaders,
         std::optional<Triage> &triage, llvm::LLVMContext &context)
      : options_(options), prefix_(std::move(prefix)),
        passesOverMissingHeaders_(passesOverMissingHeaders), triage_(triage),
        omissions_(triage ? triage->getOmissions() : Omissions()), context_(context) {}

  Reading reading;
  ProblemLog log;

private:
  class Consumer final : public clang::MultiplexConsumer {
  public:
    Consumer(std::vector<std::unique_ptr<clang::ASTConsumer>> others, Reader &reader)
        : MultiplexConsumer(std::move(others)), reader_(reader) {}

    bool shouldSkipFunctionBody(clang::Decl *function) override {
      return reader_.skipsBody(*function->getAsFunction());
    }
    void HandleTranslationUnit(clang::ASTContext &context) override {
      reader_.refuseOpenBracket();
      for (const clang::FunctionDecl *definition : reader_.definitions_)
        checkForTwin(*definition);
      reader_.refuseLongDouble();
      MultiplexConsumer::HandleTranslationUnit(context);
    }

  private:
    Reader &reader_;
  };

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &clang,
                                                        llvm::StringRef) override {
    clang.getFrontendOpts().SkipFunctionBodies = true;
    watchIncludes(clang.getPreprocessor(), passesOverMissingHeaders_, reading.includes);
    hideNvccFromSystemHeaders(clang.getPreprocessor());
    log.watch(clang, tokens_.emplace(clang.getPreprocessor(), omissions_.declarations));
    generator_ = clang::CreateLLVMCodeGen(
        clang.getDiagnostics(), "kernels", &clang.getVirtualFileSystem(),
        clang.getHeaderSearchOpts(), clang.getPreprocessorOpts(), clang.getCodeGenOpts(), context_);
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.emplace_back(generator_);
    return std::make_unique<Consumer>(std::move(consumers), *this);
  }

  bool skipsBody(const clang::FunctionDecl &function) {
    const std::size_t position = tokens_->size() - 1;
    if (!tokens_->isInSystemHeader(position))
      definitions_.push_back(&function);
    // Whether a variable may be __shared__ or __device__ depends on these two having empty bodies.
    const bool mayNeedToBeEmpty =
        llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function) &&
        function.param_empty();
    const bool isHosts = isOnlyForHost(function) && !mayNeedToBeEmpty;
    if (!isHosts && !contains(omissions_.bodies, position))
      return false;
    reading.hasHostCode |= isHosts && !tokens_->isInSystemHeader(position);
    skipped_.insert(position);
    return true;
  }

  Triage &getTriage() {
    if (!triage_)
      triage_.emplace(Outline(options_, *tokens_, getCompilerInstance().getASTContext()),
                      !reading.includes.missing.empty());
    return *triage_;
  }

  /// In a body that is skipped, one would silently take the rest of the source with it.
  void refuseOpenBracket() {
    namespace tok = clang::tok;
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < tokens_->size(); ++at)
      if (llvm::is_contained({tok::l_brace, tok::l_paren, tok::l_square}, tokens_->getKind(at)))
        open.push_back(at);
      else if (llvm::is_contained({tok::r_brace, tok::r_paren, tok::r_square},
                                  tokens_->getKind(at)) &&
               !open.empty())
        open.pop_back();
    if (open.empty())
      return;
    clang::DiagnosticsEngine &diagnostics = getCompilerInstance().getDiagnostics();
    log.stopBlaming();
    diagnostics.Report(
        tokens_->getLocation(open.back()),
        diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                    "this bracket, or one inside it, is never closed"));
  }

  /// Device code would silently compute with a double instead.
  void refuseLongDouble() {
    clang::DiagnosticsEngine &diagnostics = getCompilerInstance().getDiagnostics();
    for (std::size_t at = 0; at < tokens_->size(); ++at) {
      const auto isLong = [&](std::size_t i) { return tokens_->getKind(i) == clang::tok::kw_long; };
      if (tokens_->getKind(at) != clang::tok::kw_double || !(isLong(at - 1) || isLong(at + 1)) ||
          tokens_->isInSystemHeader(at) || contains(omissions_.declarations, at))
        continue;
      const auto path = getTriage().getOutline().find(at);
      if (!path.empty() &&
          (path.back()->isHostFunction ||
           skipped_.lower_bound(path.back()->begin) != skipped_.lower_bound(path.back()->end)))
        continue;
      diagnostics.Report(
          tokens_->getLocation(at),
          diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, longDoubleError));
    }
  }

  void noteIfSkipped(const clang::Decl *declaration) {
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration);
    if (!function)
      return;
    if (const clang::FunctionDecl *pattern = function->getTemplateInstantiationPattern())
      function = pattern;
    if (function->isDefined(function) && function->hasSkippedBody())
      reading.neededBodies.push_back(tokens_->find(function->getLocation()));
  }

  void takeUnit(Interface interface) {
    Unit &unit = reading.unit;
    if (!omissions_.bodies.empty())
      for (const Export &kernel : interface.kernels)
        noteIfSkipped(kernel.declaration);
    unit.bundle = exportInterface(interface, prefix_, *generator_);
    if (!options_.measurements.empty())
      unit.description = describeMeasurements(interface);
    else if (options_.action == Options::Action::Describe)
      unit.description = describe(interface, reading.includes.files);
    else if (options_.isBuiltIn)
      unit.declarations = declareForHost(interface, unit.bundle, *generator_);
    unit.declarations.filesRead = reading.includes.files;
    unit.module.reset(generator_->ReleaseModule());
    if (omissions_.bodies.empty())
      return;
    for (const llvm::Constant *constant : findReached(unit))
      if (const auto *function = llvm::dyn_cast<llvm::Function>(constant);
          function && function->isDeclaration())
        noteIfSkipped(generator_->GetDeclForMangledName(function->getName()));
      else if (const auto *table = llvm::dyn_cast<llvm::GlobalVariable>(constant);
               table && table->isDeclaration() && table->getName().starts_with("_ZTV"))
        // A class's table of virtual functions is made with the body of the first.
        for (const clang::FunctionDecl *definition : definitions_)
          if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(definition);
              method && method->isVirtual() && !isOnlyForHost(*method))
            noteIfSkipped(method);
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance &clang = getCompilerInstance();
    if (!clang.getDiagnostics().hasErrorOccurred())
      takeUnit(findInterface(options_, clang.getASTContext()));
    if (!clang.getDiagnostics().hasErrorOccurred())
      return;
    getTriage();
    // Otherwise it is all left to the end of the process.
    clang.getFrontendOpts().DisableFree = false;
  }

  const Options &options_;
  const std::string prefix_;
  const bool passesOverMissingHeaders_;
  std::optional<Triage> &triage_;
  const Omissions omissions_;
  llvm::LLVMContext &context_;
  std::optional<TokenLog> tokens_;
  std::set<std::size_t> skipped_; ///< Where each body that was skipped starts.
  std::vector<const clang::FunctionDecl *> definitions_; ///< The source's own.
  clang::CodeGenerator *generator_ = nullptr;
};

} // namespace

Reading readSource(const Options &options, const SourceText &text, Prelude prelude,
                   bool passesOverMissingHeaders, std::optional<Triage> &triage,
                   llvm::LLVMContext &context) {
  // Objects are linked by these names, so no two sources may share them.
  const std::string prefix =
      "__se_" +
      llvm::utohexstr(llvm::xxh3_64bits(text.main + llvm::join(options.clangOptions, " ")));
  Reader reader(options, prefix, passesOverMissingHeaders, triage, context);
  if (!runClang(options, text, prelude, reader, reader.log))
    reader.reading.unit.module.reset();
  reader.reading.problems = std::move(reader.log.getProblems());
  reader.reading.messages = reader.log.getText();
  return std::move(reader.reading);
}

} // namespace streamexecutor::compiler
