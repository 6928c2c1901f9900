#include "code/toolchain/DeviceOptions.h"

#include <algorithm>

namespace streamexecutor::detail {
namespace {

constexpr const char *fastMath = "--fast-math";

} // namespace

DeviceOptions::DeviceOptions(const TranslationUnit &unit) {
  std::vector<kit::NvccOption> rest;
  bool flushesDenormals = false;
  for (const kit::NvccOption &option : parseOptions(unit)) {
    if (option.name == "--use_fast_math") {
      arguments = {fastMath};
      flushesDenormals = true;
      dividesExactly = false;
    } else if (option.name == "--ftz") {
      flushesDenormals = option.value == "true";
    } else if (option.name == "--prec-div") {
      dividesExactly = option.value != "false";
    } else if (option.name.empty() && option.value.starts_with("-cl-")) {
      driverOptions.emplace_back(option.value);
    } else if (option.name != "--compiler-options") { // Those are for the CPU's compiler.
      rest.push_back(option);
    }
  }
  if (flushesDenormals)
    driverOptions.emplace_back("-cl-denorms-are-zero");
  std::ranges::move(SeCompile::translate(rest), std::back_inserter(arguments));
}

DeviceOptions::DeviceOptions(Toolchain::Objects objects) : DeviceOptions(*objects.front()->unit) {
  // The other arguments were for the front end.
  std::erase_if(arguments, [](const std::string &argument) { return argument != fastMath; });
  const auto keepShared = [](std::vector<std::string> &mine, std::span<const std::string> theirs) {
    std::erase_if(mine,
                  [&](const std::string &one) { return std::ranges::count(theirs, one) == 0; });
  };
  for (const ObjectImpl *object : objects.subspan(1)) {
    const DeviceOptions other(*object->unit);
    keepShared(arguments, other.arguments);
    keepShared(driverOptions, other.driverOptions);
    dividesExactly |= other.dividesExactly;
  }
}

} // namespace streamexecutor::detail
