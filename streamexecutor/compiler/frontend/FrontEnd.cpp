#include "compiler/frontend/FrontEnd.h"

#include "compiler/CpuAbi.h"
#include "compiler/Limits.h"
#include "compiler/Stages.h"
#include "compiler/frontend/Interface.h"
#include "compiler/frontend/Reading.h"

#include <clang/Frontend/FrontendActions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

namespace streamexecutor::compiler {
namespace {

std::string nameSource(llvm::StringRef name) {
  std::string directive = "#line 1 \"";
  for (const char c : name) {
    if (c == '"' || c == '\\')
      directive += '\\';
    directive += c == '\n' || c == '\r' ? ' ' : c;
  }
  return directive + "\"\n";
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

/// Gives whether there was anything to do.
bool repair(SourceText &source, llvm::ArrayRef<Problem> problems) {
  std::map<std::pair<std::string, std::size_t>, std::string, std::greater<>> insertions;
  for (const Problem &problem : problems)
    if (const auto &repair = problem.repair;
        repair && (!repair->header.empty() || repair->offset < source.main.size()))
      insertions.emplace(std::pair(repair->header, repair->offset), repair->text);
  bool hasChanged = false;
  for (const auto &[place, text] : insertions) {
    const auto &[header, offset] = place;
    if (!header.empty() && !source.headers.contains(header)) {
      const auto file = llvm::MemoryBuffer::getFile(header);
      if (!file || offset > (*file)->getBufferSize())
        continue;
      source.headers[header] = (*file)->getBuffer();
    }
    (header.empty() ? source.main : source.headers[header]).insert(offset, text);
    hasChanged = true;
  }
  return hasChanged;
}

/// The outcome of one way to read a source. On failure, `messages` has the errors that matter.
struct Attempt : Reading {
  std::string passedOver;
};

class FrontEnd {
public:
  FrontEnd(const Options &options, llvm::StringRef text, llvm::LLVMContext &context)
      : options_(options), name_(options.name.empty() ? options.inputs[0] : options.name),
        source_(nameSource(name_) + text.str()), context_(context) {}

  /// With the quickest prelude that will do.
  Attempt run() const {
    if (usesToolkitsLibrary(options_))
      return attempt(Prelude::Toolkit);
    std::optional<Triage> unused;
    const Prelude quickest =
        canUsePrecompiledPrelude(options_) ? Prelude::Precompiled : Prelude::BuiltIn;
    Reading quick = read({source_}, quickest, false, unused);
    if (quick.unit.module)
      return {std::move(quick), ""};
    std::array preludes{Prelude::BuiltIn, Prelude::System};
    if (quick.includes.wantsSystemHeaders)
      std::swap(preludes[0], preludes[1]);
    Attempt first = attempt(preludes[0]);
    if (first.unit.module)
      return first;
    Attempt second = attempt(preludes[1]);
    const bool lacksSystemHeaders = llvm::StringRef(first.includes.missing + first.messages)
                                        .contains("'math.h' file not found");
    return std::move(second.unit.module || lacksSystemHeaders ? second : first);
  }

private:
  Reading read(SourceText source, Prelude prelude, bool passesOverMissingHeaders,
               std::optional<Triage> &triage) const {
    enterPhase(Phase::FrontEnd, options_, name_);
    source.main += spellExports(options_);
    return readSource(options_, source, prelude, passesOverMissingHeaders, triage, context_);
  }

  /// Reads it again and again, with more left out, until no error is left or one cannot be.
  Attempt passOverErrors(SourceText source, Prelude prelude) const {
    constexpr unsigned mostReadings = 12;
    std::optional<Triage> triage;
    Attempt result{read(source, prelude, true, triage), ""};
    unsigned count = 1;
    for (; triage && !result.unit.module && count < mostReadings; ++count) {
      if (repair(source, result.problems))
        triage.reset();
      else if (!triage->omit(result.problems))
        break;
      result = {read(source, prelude, true, triage), ""};
    }
    if (!result.neededBodies.empty()) {
      triage->blameBodies(result.neededBodies);
      result.unit.module.reset();
    }
    const Includes &includes = result.includes;
    if (!includes.unknownMissing.empty() && (!result.hasHostCode || includes.testsItsMacros)) {
      result.unit.module.reset();
      result.messages = includes.unknownMissing;
    } else if (triage && !result.unit.module) {
      const std::string errors = triage->report();
      result.messages = includes.missing + (errors.empty() ? result.messages : errors);
      if (count == mostReadings)
        result.messages += llvm::formatv("note: after {0} readings, what was left out still caused "
                                         "new errors\n",
                                         count);
    } else {
      result.passedOver = includes.missing + (triage ? triage->listPassedOver() : "");
    }
    return result;
  }

  Attempt attempt(Prelude prelude) const {
    Attempt plain = passOverErrors({source_}, prelude);
    if (plain.unit.module)
      return plain;
    const std::string excused = excuse(source_, plain.messages);
    return excused == source_ ? std::move(plain) : passOverErrors({excused}, prelude);
  }

  const Options &options_;
  const std::string name_;
  const std::string source_;
  llvm::LLVMContext &context_;
};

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
  ProblemLog log;
  return runClang(options, {}, Prelude::BuiltIn, action, log) ? llvm::Error::success()
                                                              : makeError(log.getText());
}

llvm::Expected<Unit> runFrontEnd(const Options &options, llvm::StringRef text,
                                 llvm::LLVMContext &context) {
  text.consume_front("\xEF\xBB\xBF");
  Attempt attempt = FrontEnd(options, text, context).run();
  if (llvm::Regex("<exports>.*overloaded function type", llvm::Regex::Newline)
          .match(attempt.messages))
    attempt.messages +=
        "note: to choose one of a kernel's overloads, write it as in f(float *, int)\n";
  if (!attempt.unit.module)
    return makeError(attempt.messages + std::string(attempt.hasHostCode ? hostCodeNote : ""));
  llvm::errs() << attempt.messages;
  if (options.explain)
    llvm::outs() << attempt.passedOver;
  llvm::for_each(*attempt.unit.module, allowUnsetValues);
  llvm::for_each(*attempt.unit.module, restorePercents);
  endStage(options, "frontend", *attempt.unit.module);
  return std::move(attempt.unit);
}

} // namespace streamexecutor::compiler
