#include "support/Settings.h"

#include "support/Errors.h"
#include "support/Text.h"

namespace streamexecutor::detail {
namespace {

void readSwitch(const char *name, bool &value, Error &error) {
  const std::string text = toLower(getEnvironment(name));
  if (text == "1" || text == "on" || text == "true")
    value = true;
  else if (text == "0" || text == "off" || text == "false")
    value = false;
  else if (!text.empty())
    error = invalid("{} is '{}'; it must be 0 or 1", name, text);
}

Settings readSettings() {
  Settings settings;
  readSwitch("SE_POOL", settings.pool, settings.error);
  readSwitch("SE_DEBUG", settings.debug, settings.error);
  settings.pool = settings.pool && !settings.debug;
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
