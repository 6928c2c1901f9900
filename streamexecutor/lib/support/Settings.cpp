#include "support/Settings.h"

#include "support/Errors.h"
#include "support/Text.h"

#include <charconv>

namespace streamexecutor::detail {
namespace {

void readSwitch(const char *name, auto &value, Error &error) {
  const std::string text = toLower(getEnvironment(name));
  if (text == "1" || text == "on" || text == "true")
    value = true;
  else if (text == "0" || text == "off" || text == "false")
    value = false;
  else if (!text.empty())
    error = invalid("{} is '{}'; it must be 0 or 1", name, text);
}

void readExitTimeout(Settings &settings) {
  const std::string text = getEnvironment("SE_EXIT_TIMEOUT");
  double seconds = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (fault == std::errc() && *end == '\0' && seconds >= 0)
    settings.exitTimeout = toTimeout(std::chrono::duration<double>(seconds));
  else if (!text.empty())
    settings.error = invalid("SE_EXIT_TIMEOUT is '{}'; it must be a number of seconds", text);
}

Settings readSettings() {
  Settings settings;
  readSwitch("SE_POOL", settings.pool, settings.error);
  readSwitch("SE_DEBUG", settings.debug, settings.error);
  readSwitch("SE_BATCH", settings.batch, settings.error);
  settings.pool = settings.pool && !settings.debug;
  readExitTimeout(settings);
  settings.traceFile = getEnvironment("SE_TRACE");
  for (const std::string &topic : splitAt(toLower(getEnvironment("SE_LOG")), ", ")) {
    if (topic == "launches")
      settings.logLaunches = true;
    else if (topic == "transfers")
      settings.logTransfers = true;
    else if (topic == "compiles")
      settings.logCompiles = true;
    else
      settings.error = invalid("SE_LOG names '{}'; it takes transfers, launches, compiles", topic);
  }
  return settings;
}

} // namespace

const Settings &getSettings() {
  static const Settings *const settings = new Settings(readSettings());
  return *settings;
}

} // namespace streamexecutor::detail
