#include "code/cpu/Log.h"

#include "support/Settings.h"
#include "support/Text.h"

#include <cstdio>

namespace streamexecutor::detail {

void logCompilerNotes(const DriverDevice &device, std::string_view text) {
  if (!getSettings().logCompiles)
    return;
  for (std::string line : splitAt(text, "\n")) {
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' '; }, '?');
    std::fputs(fmt::format("se: {}: {}\n", device.info.platform, line).c_str(), stderr);
  }
}

} // namespace streamexecutor::detail
