#include "compiler/embed/Platforms.h"

#include "compiler/BuiltInAbi.h"
#include "compiler/Limits.h"
#include "compiler/cpu/BackEnd.h"
#include "compiler/embed/Job.h"
#include "compiler/embed/Shapes.h"
#include "compiler/opencl/BackEnd.h"
#include "compiler/ptx/BackEnd.h"

#include <streamexecutor/kit/detail/CompilerOptions.h>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace streamexecutor::compiler::embed {
namespace {

using BackEnd = llvm::Error (*)(const Options &, Module &, kit::CodeBundle &);

/// The job gives the packed bundle.
std::unique_ptr<Job> startBackEnd(BackEnd backEnd, const Options &options, Unit &unit) {
  return std::make_unique<Job>([&]() -> llvm::Expected<std::string> {
    enterPhase(Phase::BackEnd, options, options.inputs[0]);
    if (llvm::Error error = backEnd(options, *unit.module, unit.bundle))
      return error;
    return unit.bundle.pack();
  });
}

llvm::Expected<kit::CodeBundle> waitForBundle(Job &job) {
  llvm::Expected<std::string> packed = job.wait();
  if (!packed)
    return packed.takeError();
  return std::move(*kit::CodeBundle::unpack(*packed));
}

/// The parts that are being made, by their names.
using Jobs = std::map<std::string, std::unique_ptr<Job>>;

llvm::Error startShapes(const Request &request, Reading &reading, StringRef prefix,
                        StringRef bitcode, Jobs &jobs) {
  llvm::Expected<Unit> prepared = readBitcode(bitcode, reading.unit.module->getContext());
  if (!prepared)
    return prepared.takeError();
  Options options = reading.options;
  options.action = Options::Action::Specialize;
  options.explain = false;
  for (const auto &[shape, symbols] :
       chooseShapes(*prepared->module, reading.unit.bundle.kernels, request.blocks)) {
    options.block = shape;
    options.symbols = symbols;
    jobs[formatv("{0} {1},{2},{3}", prefix, shape[0], shape[1], shape[2])] =
        startBackEnd(runCpuBackEnd, options, *prepared);
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Parts> buildForHost(const Request &request, Reading &reading) {
  Jobs modules, shapes;
  Options options = reading.options;
  for (const std::string_view level : cpuLevels) {
    options.cpu = level;
    options.explain = reading.options.explain && level == cpuLevels[1];
    modules[formatv("{0} {1}", part::cpu, level)] =
        startBackEnd(runCpuBackEnd, options, reading.unit);
  }
  Parts parts;
  for (const auto &[name, job] : modules) {
    llvm::Expected<kit::CodeBundle> bundle = waitForBundle(*job);
    if (!bundle)
      return bundle.takeError();
    const auto [notes, bitcode] = StringRef(bundle->extra).split('\0');
    // Few CPUs lack AVX2, so the baseline gets no more than it needs.
    if (!name.ends_with(cpuLevels[0]))
      if (llvm::Error error = startShapes(request, reading, name, bitcode, shapes))
        return error;
    bundle->extra.resize(notes.size());
    parts[name] = bundle->pack();
  }
  for (const auto &[name, job] : shapes) {
    llvm::Expected<kit::CodeBundle> bundle = waitForBundle(*job);
    if (!bundle)
      return bundle.takeError();
    parts[name] = std::move(bundle->code);
  }
  return parts;
}

llvm::Expected<Parts> buildForOpenCl(const Request &request, Reading &reading) {
  Options plain = reading.options;
  plain.hasDoubles = plain.explain = false;
  const std::unique_ptr<Job> withDoubles =
      startBackEnd(opencl::runBackEnd, reading.options, reading.unit);
  const std::unique_ptr<Job> without = startBackEnd(opencl::runBackEnd, plain, reading.unit);
  Parts parts;
  if (llvm::Error error = withDoubles->wait().moveInto(parts[std::string(part::openCl)]))
    return error;
  if (llvm::Expected<std::string> text = without->wait())
    parts.emplace(part::openClWithoutDoubles, std::move(*text));
  else
    parts.emplace(part::openClNeedsDoubles, toString(text.takeError()));
  const kit::DeviceOptions driver = kit::DeviceOptions::translate(request.options);
  parts.emplace(part::openClOptions, join(driver.driverOptions, "\n"));
  if (driver.dividesExactly)
    parts.emplace(part::openClDividesExactly, "");
  return parts;
}

llvm::Expected<Parts> buildPtx(Reading &reading) {
  llvm::Expected<std::string> packed =
      startBackEnd(runPtxBackEnd, reading.options, reading.unit)->wait();
  if (!packed)
    return packed.takeError();
  return Parts{{std::string(part::cuda), std::move(*packed)}};
}

} // namespace streamexecutor::compiler::embed
