#include "host/compiler/Options.h"

#include "host/runtime/Sanitizers.h"
#include <streamexecutor/kit/detail/NvccOptions.h>

#include <fmt/format.h>

#include <algorithm>

namespace streamexecutor::host {
namespace {

bool sanitizes(std::span<const std::string> options, std::string_view name) {
  return std::ranges::any_of(options, [&](const std::string &option) {
    return option.starts_with("-fsanitize=") && option.find(name) != std::string::npos;
  });
}

} // namespace

std::vector<std::string> translateOptions(const char *const *options) {
  return kit::toClangOptions(kit::parseNvccOptions(options));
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
