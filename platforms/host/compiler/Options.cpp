#include "host/compiler/Options.h"

#include "common/Text.h"
#include "host/runtime/Sanitizers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace streamexecutor::host {
namespace {

/// One of nvcc's options. If it takes a value, that follows an '=' or is the next option.
struct Rule {
  std::string_view shortName;
  std::string_view longName;
  bool takesValue;
  /// Options separated by commas, with the value for "{}". Empty if it concerns only a GPU.
  std::string_view replacement;
};

constexpr std::array<Rule, 35> rules{{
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
}};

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

void apply(const Rule &rule, std::string_view value, std::vector<std::string> &result) {
  if (rule.replacement.size() > 2 && rule.replacement.ends_with("{}"))
    result.emplace_back(adjust(fmt::format(fmt::runtime(rule.replacement), value)));
  else
    std::ranges::move(common::split(rule.replacement == "{}" ? value : rule.replacement, ","),
                      std::back_inserter(result));
}

bool sanitizes(std::span<const std::string> options, std::string_view name) {
  return std::ranges::any_of(options, [&](const std::string &option) {
    return option.starts_with("-fsanitize=") && option.find(name) != std::string::npos;
  });
}

} // namespace

std::vector<std::string> translateOptions(const char *const *options) {
  std::vector<std::string> result;
  for (; options && *options; ++options) {
    const std::string_view option = *options;
    const std::string_view name = option.substr(0, option.find_first_of("= "));
    const auto rule = std::ranges::find_if(
        rules, [&](const Rule &r) { return name == r.shortName || name == r.longName; });
    if (rule == rules.end())
      result.emplace_back(option);
    else if (name.size() < option.size())
      apply(*rule, option.substr(name.size() + 1), result);
    else
      apply(*rule, rule->takesValue && options[1] ? *++options : "", result);
  }
  return result;
}

std::vector<std::string> translateForSeCompile(const char *const *options) {
  std::vector<std::string> result;
  for (const std::string &option : translateOptions(options)) {
    if (option.starts_with("-march="))
      result.push_back("--cpu" + option.substr(option.find('=')));
    else if (!option.starts_with("-O") && !option.starts_with("-g"))
      result.push_back(option);
  }
  for (; options && *options; ++options)
    if (const std::string_view option = *options;
        option.starts_with("--time-limit=") || option.starts_with("--memory-limit="))
      result.emplace_back(option);
  return result;
}

std::string findDebuggingOption(const char *const *options) {
  for (const std::string &option : selectLastingOptions(translateOptions(options)))
    if (option != "-g0" && option != "-g1")
      return option;
  return {};
}

std::vector<std::string> selectLastingOptions(std::span<const std::string> options) {
  std::vector<std::string> lasting;
  for (const std::string &option : options)
    if (option.starts_with("-g") || option.starts_with("-fsanitize="))
      lasting.push_back(option);
  return lasting;
}

Error checkSanitizers(std::span<const std::string> options) {
  const char *missing = sanitizes(options, "address") && !hasAddressSanitizer() ? "address"
                        : sanitizes(options, "thread") && !hasThreadSanitizer() ? "thread"
                                                                                : nullptr;
  if (!missing)
    return Error::success();
  return make_error(ErrorCode::InvalidArgument,
                    fmt::format("a kernel built with -fsanitize={0} runs only in a program that "
                                "was linked with -fsanitize={0} too",
                                missing));
}

} // namespace streamexecutor::host
