#include <streamexecutor/kit/detail/NvccOptions.h>
#include <streamexecutor/kit/detail/Text.h>

#include <fmt/format.h>

namespace streamexecutor::kit {
namespace {

/// One of nvcc's options. If it takes a value, that follows an '=' or is the next option.
struct Rule {
  std::string_view shortName;
  std::string_view longName;
  bool takesValue;
  /// Options separated by commas, with the value for "{}". Empty if it concerns only a GPU.
  std::string_view replacement;
};

constexpr Rule rules[] = {
    {"-D", "--define-macro", true, "-D{}"},
    {"-U", "--undefine-macro", true, "-U{}"},
    {"-I", "--include-path", true, "-I{}"},
    {"-std", "--std", true, "-std={}"},
    {"-Xcompiler", "--compiler-options", true, "{}"},
    {"-fmad", "--fmad", true, "-ffp-contract={}"},
    {"-G", "--device-debug", false, "-g,-O0"},
    {"-g", "--debug", false, "-g"},
    {"-lineinfo", "--generate-line-info", false, "-g1"},
    {"-w", "--disable-warnings", false, "-w"},
    // -ffast-math would also assume that no value is infinite, which nvcc's option does not.
    {"-use_fast_math", "--use_fast_math", false, "-freciprocal-math"},
    {"-use-fast-math", "--use_fast_math", false, "-freciprocal-math"},
    {"-arch", "--gpu-architecture", true, ""},
    {"-code", "--gpu-code", true, ""},
    {"-gencode", "--generate-code", true, ""},
    {"-maxrregcount", "--maxrregcount", true, ""},
    {"-ftz", "--ftz", true, ""},
    {"-prec-div", "--prec-div", true, ""},
    {"-prec-sqrt", "--prec-sqrt", true, ""},
    {"-rdc", "--relocatable-device-code", true, ""},
    {"-dopt", "--dopt", true, ""},
    {"-Xptxas", "--ptxas-options", true, ""},
    {"-diag-suppress", "--diag-suppress", true, ""},
    {"-diag-warn", "--diag-warn", true, ""},
    {"-split-compile", "--split-compile", true, ""},
    {"-dc", "--device-c", false, ""},
    {"-restrict", "--restrict", false, ""},
    {"-minimal", "--minimal", false, ""},
    {"-default-device", "--device-as-default-execution-space", false, ""},
    {"-device-int128", "--device-int128", false, ""},
    {"-extra-device-vectorization", "--extra-device-vectorization", false, ""},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", false, ""},
    {"-expt-extended-lambda", "--expt-extended-lambda", false, ""},
    {"-extended-lambda", "--extended-lambda", false, ""},
    // These are se-compile's.
    {"--time-limit", "--time-limit", true, ""},
    {"--memory-limit", "--memory-limit", true, ""},
};

/// The values that differ too. The prelude needs C++17.
std::string_view adjust(std::string_view option) {
  if (option == "-ffp-contract=true")
    return "-ffp-contract=fast";
  if (option == "-ffp-contract=false")
    return "-ffp-contract=off";
  if (option == "-std=c++03" || option == "-std=c++11" || option == "-std=c++14")
    return "-std=c++17";
  return option;
}

/// Either name may have one dash or two. Null if there is no rule.
const Rule *findRule(std::string_view name) {
  const auto strip = [](std::string_view text) {
    return text.substr(text.starts_with("--") ? 2 : 1);
  };
  if (name.starts_with('-'))
    for (const Rule &rule : rules)
      if (strip(name) == strip(rule.shortName) || strip(name) == strip(rule.longName))
        return &rule;
  return nullptr;
}

} // namespace

std::vector<NvccOption> parseNvccOptions(const char *const *options) {
  std::vector<NvccOption> result;
  for (; options && *options; ++options) {
    const std::string_view option = *options;
    const std::string_view name = option.substr(0, option.find_first_of("= "));
    const Rule *rule = findRule(name);
    if (!rule)
      result.push_back({"", option});
    else if (name.size() < option.size())
      result.push_back({rule->longName, option.substr(name.size() + 1)});
    else
      result.push_back({rule->longName, rule->takesValue && options[1] ? *++options : ""});
  }
  return result;
}

std::vector<std::string> toClangOptions(std::span<const NvccOption> options) {
  std::vector<std::string> result;
  for (const auto &[name, value] : options) {
    const Rule *rule = findRule(name);
    if (!rule)
      result.emplace_back(value);
    else if (rule->replacement.size() > 2 && rule->replacement.ends_with("{}"))
      result.emplace_back(adjust(fmt::format(fmt::runtime(rule->replacement), value)));
    else
      std::ranges::move(split(rule->replacement == "{}" ? value : rule->replacement, ","),
                        std::back_inserter(result));
  }
  return result;
}

} // namespace streamexecutor::kit
