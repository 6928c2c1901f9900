#include "opencl/compiler/Unit.h"

#include "opencl/compiler/Functions.h"
#include "opencl/compiler/Options.h"
#include "opencl/compiler/Symbols.h"

#include <fmt/format.h>

#include <algorithm>

namespace streamexecutor::opencl {
namespace {

using kit::Symbol;
using Kind = Program::Kind;

std::string quoteFileName(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name)
    quoted += c == '\n' ? "\\n" : fmt::format("{}{}", c == '"' || c == '\\' ? "\\" : "", c);
  return quoted + '"';
}

/// The macros that turn on parts of the prelude, and of se-compile's code.
std::string selectMacros(const Context &context) {
  const Workarounds &workarounds = context.workarounds;
  const std::pair<std::string_view, bool> macros[] = {
      {"SE_INLINE_KERNELS", workarounds.misplacesAlignedArguments},
      {"SE_CONSTANT_DIMENSIONS", workarounds.needsConstantDimensions},
      {"SE_MISCOMPILES_LOOPS", workarounds.miscompilesLoops},
      {"SE_MISCOMPILES_TANGLES", workarounds.miscompilesTangles},
      {"SE_MISSES_LOCAL_ALIASES", workarounds.missesLocalAliases},
      {"SE_SHARES_NEGATIONS", workarounds.sharesNegations},
      {"SE_RUNS_EMPTY_ARMS", workarounds.runsEmptyArms},
      {"SE_LAUNCHES_IN_WARPS", context.hasWarps}};
  std::string text;
  for (const auto &[name, isOn] : macros)
    text += fmt::format("#define {} {:d}\n", name, isOn);
  return text;
}

/// Differs between any two objects that can be linked together.
std::string makePrefix(const SeSource &source, std::string_view text, std::string options) {
  for (const char *const *name = source.functions; name && *name; ++name)
    options += fmt::format(" {}", *name);
  const std::hash<std::string_view> hash;
  return fmt::format("se_{:x}_", hash(text) * 31 + hash(options));
}

} // namespace

std::string_view getPrelude() {
  return
#include "Prelude.cl.inc"
      ;
}

std::string writeSignedSum(const Workarounds &workarounds, std::string_view prefix) {
  return workarounds.needsSignedSum ? fmt::format("int {}sum(int x) {{ return x + 1; }}\n", prefix)
                                    : "";
}

std::string writeSomeKernel(const Workarounds &workarounds) {
  return workarounds.needsSomeKernel ? writeProbes(std::vector{ProbeQuestion{"0", "0"}}) : "";
}

Unit::Unit(const Context &context, const SeSource &source, std::string_view text)
    : context_(context), folders_(source.options),
      options_(getDriverOptions(source.options) + folders_.getOptions() +
               (context.workarounds.cannotRunOptimizedCode ? " -cl-opt-disable" : "")),
      declarations_(findDeclarations(text, getPredefinedMacros(context, options_))),
      types_(declarations_.functionTypes), prefix_(makePrefix(source, text, options_)),
      text_(
          fmt::format("#define SE_UNIT {}call_\n{}{}{}#line 1 {}\n{}\n\n#line 1 \"<generated>\"\n",
                      prefix_, selectMacros(context), getPrelude(), writePlaceholders(),
                      quoteFileName(source.name), regroupFunctionMacros(text))) {
  for (const Declaration &type : declarations_.functionTypes)
    text_ += writeCaller(type);
  text_ += writeSignedSum(context.workarounds, prefix_);
}

Expected<Unit> Unit::read(const Context &context, const SeSource &source) {
  if (source.language != openclLanguage)
    return make_error(ErrorCode::Unsupported,
                      fmt::format("OpenCL cannot compile '{}'", source.language));
  Unit unit(context, source, {source.text, source.textBytes});
  const std::vector<Declaration> &symbols = unit.declarations_.symbols;
  if (const auto name = findRecursive(unit.describeFunctions().globals)) {
    const Declaration &function = *std::ranges::find(symbols, *name, &Declaration::name);
    return make_error(ErrorCode::Unsupported,
                      fmt::format("{}:{}: error: OpenCL cannot run recursion ('{}')",
                                  function.file.empty() ? source.name : function.file,
                                  function.line, *name));
  }
  for (const char *const *name = source.functions; name && *name; ++name) {
    const auto found = std::ranges::find(symbols, *name, &Declaration::name);
    if (found == symbols.end() || found->signature.empty() || found->isKernel) {
      // The compiler explains a malformed source better.
      if (Error error = unit.build({}, Kind::Object).takeError())
        return error;
      return make_error(ErrorCode::CompileFailed,
                        fmt::format("{}: error: '{}' is exported, but is no device function of "
                                    "this source",
                                    source.name, *name));
    }
    if (std::ranges::find(unit.exports_, found->name, &Declaration::name) == unit.exports_.end())
      unit.exports_.push_back(*found);
  }
  return unit;
}

Expected<Compiled> Unit::compileModule() {
  needSignatureTypes();
  if (isDispatchUndecided())
    learnTypes(types_.takeNeeded());
  kit::CodeBundle bundle = describeFunctions();
  const auto dispatchers = bindFunctions(bundle);
  if (!dispatchers)
    return dispatchers.takeError();

  const std::string generated = writeThunks() + *dispatchers;
  const std::vector<std::string> names = types_.takeNeeded();
  auto program = build(generated + Types::ask(names), Kind::Executable);
  if (program) {
    consumeError(types_.learn(names, *program));
  } else if (!names.empty()) {
    // Either the source is wrong, and the log should be about it alone, or a type has no size.
    program = build(generated, Kind::Executable);
    if (program)
      learnTypes(names);
  }
  if (!program)
    return program.takeError();
  if (context_.workarounds.linksLazily)
    if (Error error = checkSymbols(bundle.globals))
      return error;

  for (std::size_t i = 0; i < exports_.size(); ++i)
    bundle.functions[i].parameters = describe(exports_[i].signature);
  bundle.kernels = describeKernels(&*program);
  bundle.globals.clear();
  return Compiled{std::move(*program), std::move(bundle)};
}

// An object has no kernels to ask about, so a second build answers for it.
Expected<Compiled> Unit::compileObject() {
  auto object = build(writeThunks(), Kind::Object);
  if (!object)
    return object.takeError();
  needSignatureTypes();
  const std::vector<std::string> names = types_.takeNeeded();
  std::vector<Symbol> kernels;
  if (std::ranges::any_of(declarations_.symbols, &Declaration::isKernel)) {
    const auto program = buildAlone(Types::ask(names));
    if (!program || types_.learn(names, *program))
      learnTypes(names);
    kernels = describeKernels(program ? &*program : nullptr);
  } else {
    learnTypes(names);
  }
  kit::CodeBundle bundle = describeFunctions();
  bundle.kernels = std::move(kernels);
  return Compiled{std::move(*object), std::move(bundle)};
}

Expected<std::vector<plugin::FieldLayout>>
Unit::measure(std::span<const plugin::FieldQuery> queries) {
  std::vector<ProbeQuestion> questions;
  for (const auto &[type, field] : queries) {
    if (field.empty())
      questions.push_back({"0", fmt::format("sizeof({})", type)});
    else
      questions.push_back({fmt::format("__builtin_offsetof({}, {})", type, field),
                           fmt::format("sizeof((({} *)0)->{})", type, field)});
  }
  const auto program = buildAlone(writeProbes(questions));
  if (!program)
    return program.takeError();
  const auto answers = readProbes(*program, questions.size());
  if (!answers)
    return answers.takeError();
  std::vector<plugin::FieldLayout> layouts;
  for (const auto &[offset, bytes] : *answers)
    layouts.push_back({static_cast<std::uint64_t>(offset), static_cast<std::uint64_t>(bytes)});
  return layouts;
}

Expected<Program> Unit::build(std::string_view generated, Kind kind) const {
  std::string text = text_ + std::string(generated);
  if (kind == Kind::Executable && generated.find("__kernel") == std::string_view::npos &&
      std::ranges::none_of(declarations_.symbols, &Declaration::isKernel))
    text += writeSomeKernel(context_.workarounds);
  auto program = Program::compile(context_, text, options_, kind);
  if (const Error error = program.takeError())
    return make_error(error.getCode(), folders_.restorePaths(error.getMessage()));
  return program;
}

Expected<Program> Unit::buildAlone(std::string_view probes) const {
  std::string stubs;
  for (const Declaration &type : declarations_.functionTypes)
    stubs += writeDispatcher(getDispatcherName(type.name), {});
  for (const std::string &name : findUndefined(describeFunctions().globals)) {
    const Declaration &symbol = *std::ranges::find(declarations_.symbols, name, &Declaration::name);
    if (!symbol.signature.empty())
      stubs += writeStub(symbol);
  }
  return build(stubs + std::string(probes), Kind::Executable);
}

// An unused parameter in local memory, which each launch sets.
bool Unit::needsPlaceholder(const Declaration &symbol) const {
  return context_.workarounds.breaksKernelsWithoutParameters && symbol.isKernel &&
         symbol.signature.size() == 1;
}

std::string Unit::writePlaceholders() const {
  std::string text;
  for (const Declaration &symbol : declarations_.symbols)
    if (needsPlaceholder(symbol))
      text += fmt::format("#define {0}(nothing) {0}(__local char *se_unused)\n", symbol.name);
  return text;
}

std::string Unit::getThunkName(const Declaration &function) const {
  return fmt::format("{}thunk_{}", prefix_, function.name);
}

std::string Unit::writeThunks() const {
  std::string text;
  for (const Declaration &function : exports_)
    text += writeThunk(getThunkName(function), function);
  return text;
}

} // namespace streamexecutor::opencl
