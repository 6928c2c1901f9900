#include "compiler/opencl/text/Helpers.h"

#include "compiler/device/Aliases.h"

namespace streamexecutor::compiler::opencl {
namespace {

constexpr Header helperFiles[] = {
#include "OpenClHelpers.inc"
};

} // namespace

std::string selectHelpers(llvm::StringRef code, bool hasDoubles) {
  std::string text;
  for (const auto &[name, file] : helperFiles) {
    // What generated code takes from Warp.cl starts with se_warp, and so on.
    const std::string topic = llvm::StringRef(name).split('.').first.lower();
    if (topic == "base")
      text.insert(0, file);
    else if (code.contains("se_" + topic))
      text.append("\n").append(file);
  }
  return (hasDoubles ? "#define SE_HAS_DOUBLES 1\n" : "#define SE_HAS_DOUBLES 0\n") + text;
}

} // namespace streamexecutor::compiler::opencl
