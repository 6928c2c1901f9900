#include "compiler/embed/Embed.h"

#include "compiler/BuiltInAbi.h"
#include "compiler/Limits.h"
#include "compiler/embed/Agreement.h"
#include "compiler/embed/Job.h"
#include "compiler/embed/Names.h"
#include "compiler/embed/Nvcc.h"
#include "compiler/embed/Writers.h"
#include "compiler/frontend/FrontEnd.h"

#include <streamexecutor/kit/detail/CompilerOptions.h>
#include <streamexecutor/kit/detail/Text.h>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include <set>

namespace streamexecutor::compiler::embed {
namespace {

using llvm::StringRef;

/// The GPUs that the options name, or else nvcc's own choice.
std::set<unsigned> findArchitectures(const Request &request) {
  std::set<unsigned> all;
  for (const auto &[name, value] : request.options) {
    if (name != "--gpu-architecture" && name != "--generate-code")
      continue;
    StringRef digits = StringRef(value).drop_until(llvm::isDigit);
    if (unsigned number = 0; !digits.consumeInteger(10, number))
      all.insert(number);
    else // Such as "native" or "all".
      all.insert({75, 80, 90});
  }
  return all.empty() ? std::set<unsigned>{75} : all;
}

bool mentionsArchitecture(const std::string &file) {
  const auto text = llvm::MemoryBuffer::getFile(file);
  return text && (*text)->getBuffer().contains("__CUDA_ARCH");
}

class Embedder {
public:
  Embedder(const Request &request, StringRef text) : request_(request), text_(text) {
    context_.setDiscardValueNames(true);
  }

  llvm::Error run() {
    for (const char *platform : {"host", "opencl", "cuda"})
      if (request_.wants(platform))
        if (llvm::Error error = read(platform).moveInto(readings_[platform]))
          noteFailure(platform, std::move(error));
    if (!failures_.empty())
      return reportFailures();
    if (llvm::Error error = declare())
      return error;
    build();
    return failures_.empty() ? write() : reportFailures();
  }

private:
  llvm::Expected<Reading> readWith(std::vector<std::string> arguments) {
    llvm::append_range(arguments, request_.forEveryTarget);
    arguments.push_back(request_.source);
    if (hasWarned_)
      arguments.emplace_back("-w");
    llvm::Expected<Options> options = parseOptions(
        llvm::map_to_vector(arguments, [](const std::string &word) { return word.c_str(); }));
    if (!options)
      return options.takeError();
    options->isBuiltIn = true;
    llvm::Expected<Unit> unit = runFrontEnd(*options, text_, context_);
    if (!unit)
      return unit.takeError();
    hasWarned_ = true;
    if (!unit->declarations.errors.empty())
      return makeError(unit->declarations.errors);
    if (llvm::Error error = nameMembers(request_.aliases, *unit))
      return error;
    return Reading{std::move(*options), std::move(*unit)};
  }

  llvm::Expected<Reading> read(StringRef platform) {
    if (platform == "host")
      return readWith(kit::translateForCpu(request_.options));
    return platform == "opencl" ? readFor("--target=opencl") : readForCuda();
  }

  llvm::Expected<Reading> readFor(const char *target) {
    std::vector<std::string> arguments = kit::DeviceOptions::translate(request_.options).arguments;
    arguments.emplace_back(target);
    return readWith(arguments);
  }

  bool dependsOnArchitecture(const Reading &reading) const {
    return mentionsArchitecture(request_.source) ||
           llvm::any_of(reading.unit.declarations.filesRead, mentionsArchitecture);
  }

  /// Where nvcc makes the code, only the declarations count. Our own headers give those far sooner,
  /// but for one architecture.
  llvm::Expected<Reading> readForCuda() {
    const bool hasNvcc = !request_.nvcc.empty();
    if (hasNvcc)
      if (std::optional<Reading> quick = expectedToOptional(readFor("--target=bitcode"));
          quick && !dependsOnArchitecture(*quick))
        return std::move(*quick);
    const std::set<unsigned> architectures = findArchitectures(request_);
    llvm::Expected<Reading> oldest =
        readWith(kit::translateForPtx(request_.options, *architectures.begin()));
    if (!oldest || !hasNvcc)
      return oldest;
    for (const unsigned architecture : llvm::drop_begin(architectures)) {
      llvm::Expected<Reading> other =
          readWith(kit::translateForPtx(request_.options, architecture));
      if (!other)
        return other;
      if (llvm::Error error =
              mergeDeclarations(oldest->unit.declarations, oldest->options.architecture,
                                other->unit.declarations, other->options.architecture))
        return error;
    }
    return oldest;
  }

  llvm::Error declare() {
    const auto &[first, reading] = *readings_.begin();
    declarations_ = reading.unit.declarations;
    enterPhase(Phase::BackEnd, reading.options, request_.source.native());
    if (declarations_.kernels.empty())
      return makeError(request_.source.native() +
                       ": error: there is no kernel; an instance of a template must be listed in "
                       "KERNELS (--kernel), as in \"fillInt=fill<int>\"");
    for (const auto &[platform, other] : llvm::drop_begin(readings_))
      if (llvm::Error error =
              mergeDeclarations(declarations_, first, other.unit.declarations, platform))
        return error;
    return llvm::Error::success();
  }

  llvm::Expected<Parts> takeFatbin(Job &nvcc) {
    llvm::Expected<std::string> packed = nvcc.wait();
    if (!packed)
      return packed.takeError();
    kit::CodeBundle bundle = *kit::CodeBundle::unpack(*packed);
    llvm::append_range(declarations_.filesRead, kit::split(std::exchange(bundle.extra, {}), "\n"));
    return Parts{{std::string(part::cuda), bundle.pack()}};
  }

  void build() {
    std::optional<Job> nvcc;
    if (request_.wants("cuda") && !request_.nvcc.empty())
      nvcc.emplace([&] { return buildFatbin(request_, readings_["cuda"], declarations_); });
    parts_.emplace(part::source, request_.source.filename());
    for (auto &[platform, reading] : llvm::reverse(readings_)) {
      llvm::Expected<Parts> parts = platform == "host"     ? buildForHost(request_, reading)
                                    : platform == "opencl" ? buildForOpenCl(request_, reading)
                                    : nvcc                 ? takeFatbin(*nvcc)
                                                           : buildPtx(reading);
      if (parts)
        parts_.merge(*parts);
      else
        noteFailure(platform, parts.takeError());
    }
  }

  llvm::Error write() const {
    if (!request_.dependencyFile.empty())
      if (llvm::Error error = writeFile(request_.dependencyFile,
                                        writeDependencies(request_, declarations_.filesRead)))
        return error;
    if (llvm::Error error = writeFile(request_.getHeader(), writeHeader(request_, declarations_)))
      return error;
    return writeFile(request_.output, writeCode(request_, parts_));
  }

  void noteFailure(StringRef platform, llvm::Error error) {
    failures_.emplace(platform, StringRef(toString(std::move(error))).rtrim());
  }

  llvm::Error reportFailures() const {
    std::vector<std::string> messages, failed, others;
    for (const std::string &platform : request_.platforms) {
      const auto failure = failures_.find(platform);
      (failure == failures_.end() ? others : failed).push_back(platform);
      if (failure != failures_.end() && !llvm::is_contained(messages, failure->second))
        messages.push_back(failure->second);
    }
    // Then the fault is the source's own, and the other messages say the same.
    if (others.empty())
      return makeError(messages[0]);
    messages.push_back(llvm::formatv(
        "note: this failed for {0}; to build without that, write PLATFORMS {1} (--platforms={2})",
        llvm::join(failed, " and "), llvm::join(others, " "), llvm::join(others, ",")));
    return makeError(llvm::join(messages, "\n"));
  }

  const Request &request_;
  const StringRef text_;
  llvm::LLVMContext context_;
  bool hasWarned_ = false;
  std::map<std::string, Reading> readings_;     ///< By platform.
  std::map<std::string, std::string> failures_; ///< Likewise.
  Declarations declarations_;
  Parts parts_;
};

} // namespace

llvm::Error run(const Request &request) {
  const auto text = llvm::MemoryBuffer::getFile(request.source.native());
  if (!text)
    return llvm::createFileError(request.source.native(), text.getError());
  return Embedder(request, (*text)->getBuffer()).run();
}

} // namespace streamexecutor::compiler::embed
