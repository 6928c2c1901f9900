#include "compiler/frontend/Includes.h"

#include "compiler/frontend/Headers.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/PreprocessorLexer.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace streamexecutor::compiler {
namespace {

using clang::MacroDefinition;
using clang::SourceLocation;
using clang::Token;
using llvm::StringRef;

/// A project's own header may be called cuda_utils.h or cuda/config.cuh.
bool isOfToolkit(StringRef name) {
  static const llvm::Regex pattern(
      "^((cub|nvtx3|thrust|cooperative_groups)/.*|(cuda|nv)/[a-z_/]+|"
      "(cuda_(awbarrier|fp[468]|gl_interop|occupancy|pipeline|pipeline_primitives|profiler_api)|"
      "cudaGL|cudaProfiler|cudaTypedefs|cublas(_v2|_api|Lt|Xt)?|cudnn(_frontend)?|cufft(Xt|w)?|"
      "cupti|"
      "curand(_kernel)?|cusolver(Dn|Sp)|cusparse(_v2)?|nccl|npp[is]?|nvToolsExt|nvml|nvrtc)\\.h)$");
  return pattern.match(name);
}

/// Whether its macros cannot be ones that the source expects from its own project.
bool isWellKnown(StringRef name) {
  static const llvm::Regex pattern(
      "^((ATen|EGL|GL|GLES[23]|GLFW|boost|c10|gtest|opencv2|pybind11|sys|torch|vulkan)/|"
      "(Python|mpi|omp|pthread|time|unistd|[wW]indows|[a-z0-9]*intrin|cpuid)\\.h$|"
      "(algorithm|chrono|[fs]stream|iomanip|iostream|map|memory|random|string|vector)$)");
  return isOfToolkit(name) || pattern.match(name);
}

class IncludeWatcher final : public clang::PPCallbacks {
public:
  IncludeWatcher(clang::Preprocessor &preprocessor, bool passesOverMissing, Includes &includes)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()),
        passesOverMissing_(passesOverMissing), includes_(includes) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef name, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, StringRef,
                          StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    includes_.wantsSystemHeaders |= !file || isStandIn(name);
    if (file && !file->getName().starts_with(builtInFolder) &&
        !llvm::is_contained(includes_.files, file->getName()))
      includes_.files.emplace_back(file->getName());
  }

  bool FileNotFound(StringRef name) override {
    includes_.wantsSystemHeaders = true;
    // The lexer is just past the directive's line.
    const SourceLocation next =
        static_cast<clang::Lexer *>(preprocessor_.getCurrentFileLexer())->getSourceLocation();
    const auto [file, offset] = sources_.getDecomposedLoc(next);
    const StringRef line =
        sources_.getBufferData(file).take_front(offset).rtrim().rsplit('\n').second;
    const bool isKnown = isWellKnown(name);
    if (!passesOverMissing_ || (!isKnown && !line.contains(("<" + name + ">").str())))
      return false;
    const clang::PresumedLoc place = sources_.getPresumedLoc(next.getLocWithOffset(-1));
    const auto say = [&](StringRef level, StringRef more) -> std::string {
      return llvm::formatv("{0}:{1}: {2}: '{3}' file not found{4}\n", place.getFilename(),
                           place.getLine(), level, name, more);
    };
    includes_.missing +=
        say("warning", isOfToolkit(name) ? "; set CUDA_HOME to a CUDA toolkit that has it" : "");
    if (!isKnown && includes_.unknownMissing.empty())
      includes_.unknownMissing = say("error", "");
    return true;
  }

  void Ifdef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }
  void Ifndef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }
  void Defined(const Token &name, const MacroDefinition &, clang::SourceRange) override {
    test(name);
  }
  void Elifdef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }
  void Elifndef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }
  void If(SourceLocation, clang::SourceRange condition, ConditionValueKind) override {
    test(condition);
  }
  void Elif(SourceLocation, clang::SourceRange condition, ConditionValueKind value,
            SourceLocation) override {
    if (value != CVK_NotEvaluated)
      test(condition);
  }

  void EndOfMainFile() override {
    // A macro that has become an empty one is a header's guard.
    includes_.testsItsMacros = llvm::any_of(tested_, [&](const clang::IdentifierInfo *name) {
      const clang::MacroInfo *macro = preprocessor_.getMacroInfo(name);
      return !macro || !macro->tokens_empty();
    });
  }

private:
  void test(StringRef name, SourceLocation location) {
    if (!includes_.unknownMissing.empty() && !sources_.isInSystemHeader(location) &&
        !name.starts_with("__") &&
        !llvm::is_contained({"defined", "_WIN32", "_WIN64", "_MSC_VER"}, name) &&
        !preprocessor_.isMacroDefined(name))
      tested_.push_back(preprocessor_.getIdentifierInfo(name));
  }
  void test(const Token &name) { test(name.getIdentifierInfo()->getName(), name.getLocation()); }
  void test(clang::SourceRange condition) {
    if (includes_.unknownMissing.empty())
      return;
    StringRef text = clang::Lexer::getSourceText(sources_.getExpansionRange(condition), sources_,
                                                 preprocessor_.getLangOpts());
    const auto isInWord = [](char c) { return clang::isAsciiIdentifierContinue(c); };
    while (!(text = text.drop_until(isInWord)).empty()) {
      const StringRef word = text.take_while(isInWord);
      if (!clang::isDigit(word[0]))
        test(word, condition.getBegin());
      text = text.drop_front(word.size());
    }
  }

  clang::Preprocessor &preprocessor_;
  const clang::SourceManager &sources_;
  const bool passesOverMissing_;
  Includes &includes_;
  std::vector<const clang::IdentifierInfo *> tested_; ///< Not defined at the time.
};

class NvccHider final : public clang::PPCallbacks {
public:
  explicit NvccHider(clang::Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void FileChanged(SourceLocation location, FileChangeReason,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID) override {
    if (!clang::SrcMgr::isSystem(kind)) {
      for (const auto &[name, macro] : std::exchange(hidden_, {}))
        preprocessor_.appendDefMacroDirective(name, macro, location);
      setGccVersion("__SE_SOURCES_GNUC", location);
      return;
    }
    setGccVersion("__SE_SYSTEMS_GNUC", location);
    for (const char *spelling : {"__NVCC__", "__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__",
                                 "__CUDACC_VER_BUILD__", "__NVCC_DIAG_PRAGMA_SUPPORT__"}) {
      clang::IdentifierInfo *name = preprocessor_.getIdentifierInfo(spelling);
      if (clang::MacroInfo *macro = preprocessor_.getMacroInfo(name)) {
        hidden_.emplace_back(name, macro);
        preprocessor_.appendMacroDirective(name, new (preprocessor_.getPreprocessorAllocator())
                                                     clang::UndefMacroDirective(location));
      }
    }
  }

private:
  /// Both macros are in Versions.cuh.
  void setGccVersion(StringRef model, SourceLocation location) {
    if (clang::MacroInfo *macro =
            preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(model)))
      preprocessor_.appendDefMacroDirective(preprocessor_.getIdentifierInfo("__GNUC__"), macro,
                                            location);
  }

  clang::Preprocessor &preprocessor_;
  std::vector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>> hidden_;
};

} // namespace

void watchIncludes(clang::Preprocessor &preprocessor, bool passesOverMissing, Includes &includes) {
  preprocessor.addPPCallbacks(
      std::make_unique<IncludeWatcher>(preprocessor, passesOverMissing, includes));
}

void hideNvccFromSystemHeaders(clang::Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<NvccHider>(preprocessor));
}

} // namespace streamexecutor::compiler
