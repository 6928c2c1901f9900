#include <streamexecutor/kit/detail/Probes.h>

#include <streamexecutor/kit/detail/KernelFinder.h>
#include <streamexecutor/kit/detail/Preprocessor.h>
#include <streamexecutor/kit/detail/Symbols.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

namespace streamexecutor::kit {
namespace {

constexpr std::string_view probeHeader =
#include "Probe.cuh.inc"
    ;

/// What Probe.cuh's `__fact` variables say, by probe and then by index.
using Facts = std::map<std::uint64_t, std::map<std::uint64_t, plugin::Parameter>>;

std::string readTypeName(std::string_view symbol) {
  constexpr std::string_view separator = "ul, ", anonymous = "(anonymous namespace)::";
  std::string text = demangle(symbol);
  for (int numbers = 6; numbers > 0; --numbers) {
    const std::size_t found = text.find(separator);
    if (found == std::string::npos)
      return {};
    text.erase(0, found + separator.size());
  }
  text.erase(std::min(text.rfind('>'), text.size()));
  text.erase(text.find_last_not_of(' ') + 1);
  for (std::size_t found = 0; (found = text.find(anonymous)) != std::string::npos;)
    text.erase(found, anonymous.size());
  return text;
}

/// Takes a mangled `unsigned long` template argument from the front of `text`.
bool takeNumber(std::string_view &text, std::uint64_t &value) {
  if (!text.starts_with("Lm"))
    return false;
  const auto [end, failure] = std::from_chars(text.data() + 2, text.data() + text.size(), value);
  text.remove_prefix(std::min<std::size_t>(end - text.data() + 1, text.size()));
  return failure == std::errc();
}

Facts readFacts(std::string_view code) {
  constexpr std::string_view prefix = "10__se_probe6__factI";
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";
  Facts facts;
  for (std::size_t at = 0; (at = code.find(prefix, at)) != std::string_view::npos;) {
    // NVRTC puts a fact about a type with internal linkage in a namespace of its own.
    const std::size_t start = code.find_last_not_of(letters, at) + 1;
    const std::size_t end = std::min(code.find_first_not_of(letters, at), code.size());
    const std::string_view symbol = code.substr(start, end - start);
    std::string_view rest = symbol.substr(at - start + prefix.size());
    at = end;
    std::uint64_t probe = 0, index = 0, kind = 0, typeClass = 0, bytes = 0, access = 0;
    if (takeNumber(rest, probe) && takeNumber(rest, index) && takeNumber(rest, kind) &&
        takeNumber(rest, typeClass) && takeNumber(rest, bytes) && takeNumber(rest, access) &&
        !facts[probe].contains(index))
      facts[probe][index] = {static_cast<std::uint16_t>(kind),
                             static_cast<std::uint16_t>(typeClass), bytes, readTypeName(symbol),
                             static_cast<std::uint16_t>(access)};
  }
  return facts;
}

std::string startText(const SeSource &source) {
  std::string text = "#line 1 \"";
  for (const char c : std::string_view(source.name ? source.name : "<source>")) {
    if (c == '"' || c == '\\')
      text += '\\';
    text += c == '\n' ? ' ' : c;
  }
  return text + "\"\n";
}

std::string spellPointerType(const KernelDefinition &kernel) {
  if (!kernel.isInScopeAtEnd)
    return fmt::format("decltype(::__se_probe::__pick(::{}))", kernel.qualifiedName);
  std::string list;
  for (const std::string &parameter : kernel.parameters)
    list.append(list.empty() ? "" : ", ").append(parameter);
  return fmt::format("::__se_probe::__Pointer<void({})>", list);
}

} // namespace

std::string_view getProbeHeader() { return probeHeader; }

ProbedSource::ProbedSource(const SeSource &source, std::string_view predefined)
    : text_(startText(source)) {
  const std::string_view text(source.text, source.textBytes);
  const std::string definitions =
      fmt::format("#define __cplusplus 201703L\n#define __CUDACC__ 1\n{}\n{}", predefined,
                  getDefinitions(source.options));
  std::string identity = fmt::format("{}{}", definitions, text);
  for (const char *const *list : {source.kernels, source.functions, source.globals})
    for (; list && *list; ++list)
      identity += *list;
  hash_ = std::hash<std::string>()(identity);

  std::size_t copied = 0;
  for (const KernelDefinition &kernel : findKernels(text, definitions)) {
    if (kernel.isTemplate || kernel.end < copied)
      continue;
    text_ += text.substr(copied, kernel.end - copied);
    copied = kernel.end;
    text_ += addProbe(kernel.qualifiedName, true, spellPointerType(kernel),
                      kernel.isInScopeAtEnd ? kernel.name : "::" + kernel.qualifiedName);
  }
  text_ += text.substr(copied);

  text_ += "\n\n#line 1 \"<exports>\"\n";
  for (const char *const *name = source.kernels; name && *name; ++name)
    if (std::ranges::find(probes_, *name, &Probe::name) == probes_.end())
      text_ += addProbe(*name, true, fmt::format("decltype(&{})", *name), *name) + '\n';
  for (const char *const *name = source.functions; name && *name; ++name)
    text_ += addProbe(*name, false, fmt::format("decltype(&{})", *name), *name) + '\n';
  for (const char *const *name = source.globals; name && *name; ++name) {
    Symbol &global = globals_.emplace_back();
    global.name = *name;
    global.symbol = makeSymbol(probes_.size() + globals_.size());
    text_ += fmt::format("__SE_GLOBAL_HOOK({}, {})\n", global.symbol, *name);
  }
}

std::string ProbedSource::makeSymbol(std::size_t index) const {
  return fmt::format("__se_{:x}_{}", hash_, index);
}

std::string ProbedSource::addProbe(std::string name, bool isKernel, std::string_view type,
                                   std::string_view address) {
  const std::size_t index = probes_.size();
  probes_.push_back({std::move(name), isKernel});
  return fmt::format(" __SE_PROBE({0}, {1}, {2}) __SE_{3}_HOOK({1}, static_cast<{1}_type>(&{4})) ",
                     index, makeSymbol(index), type, isKernel ? "KERNEL" : "FUNCTION", address);
}

CodeBundle ProbedSource::decode(std::string_view code) const {
  CodeBundle bundle;
  bundle.globals = globals_;
  for (auto &[index, signature] : readFacts(code)) {
    if (index >= probes_.size())
      continue;
    const Probe &probe = probes_[index];
    Symbol &symbol = (probe.isKernel ? bundle.kernels : bundle.functions).emplace_back();
    symbol.name = probe.name;
    symbol.symbol = makeSymbol(index);
    for (auto &[position, parameter] : signature)
      if (position > 0 || !probe.isKernel)
        symbol.parameters.push_back(std::move(parameter));
  }
  return bundle;
}

std::string addMeasurements(const SeSource &source, std::span<const plugin::FieldQuery> queries) {
  std::string text = startText(source);
  text.append(source.text, source.textBytes).append("\n\n#line 1 \"<layout>\"\n");
  for (std::size_t i = 0; i < queries.size(); ++i) {
    text += fmt::format("using __se_type_{} = {}; ", i, queries[i].type);
    text += queries[i].field.empty()
                ? fmt::format("__SE_MEASURE({0}, 0, __se_type_{0})\n", i)
                : fmt::format("__SE_MEASURE({0}, __SE_OFFSET(__se_type_{0}, {1}), "
                              "((__se_type_{0} *)0)->{1})\n",
                              i, queries[i].field);
  }
  return text;
}

Expected<std::vector<plugin::FieldLayout>> decodeMeasurements(std::string_view code,
                                                              std::size_t count) {
  std::vector<plugin::FieldLayout> layouts;
  for (const auto &[query, answers] : readFacts(code))
    for (const auto &[offset, answer] : answers)
      layouts.push_back({offset, answer.typeBytes});
  if (layouts.size() != count)
    return make_error(
        fmt::format("the compiler measured {} fields instead of {}", layouts.size(), count));
  return layouts;
}

} // namespace streamexecutor::kit
