#include "host/compiler/Log.h"

#include "common/Text.h"
#include "host/compiler/Process.h"

#include <cstdio>
#include <cstring>

namespace streamexecutor::host {

bool logsCompiles() {
  // The core has refused a value that is not a list of topics.
  static const bool logs =
      strcasestr(std::string(getVariable("SE_LOG")).c_str(), "compiles") != nullptr;
  return logs;
}

void logLines(std::string_view text) {
  for (std::string line : common::split(text, "\n")) {
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' '; }, '?');
    std::fputs(("se: host: " + line + '\n').c_str(), stderr);
  }
}

std::string takeNotes(common::CodeBundle &module) {
  const std::string extra = std::exchange(module.extra, {});
  const std::size_t end = extra.find('\0');
  if (logsCompiles())
    logLines(extra.substr(0, end));
  return extra.substr(end + 1);
}

} // namespace streamexecutor::host
