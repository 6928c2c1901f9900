/* The C platform's entry point. VARIANT is the plugin's name, and chooses how it differs. */
#include "CPlatform.h"

#include <pthread.h>
#include <string.h>

/* Each table with room for what a later version may add. */
#define EXTENDED(type)                                                                             \
  struct {                                                                                         \
    type known;                                                                                    \
    void *later[4];                                                                                \
  }
static EXTENDED(SePlugin) plugin;
static EXTENDED(SeDeviceTable) device;
static EXTENDED(SeStreamTable) stream;

/* Fills all past `keptBytes` with pointers that crash whoever follows them. */
#define POISON_AFTER(table, keptBytes)                                                             \
  memset((char *)&(table) + (keptBytes), 0x5a, sizeof(table) - (keptBytes))

static int is(const char *variant) { return strcmp(VARIANT, variant) == 0; }

static SeStatus findNoDriver(uint32_t *deviceCount) {
  return fail(SE_UNAVAILABLE, "the widget driver is not installed");
}

static SeStatus findDeviceBusy(uint32_t index, SeDevice **opened) {
  return fail(SE_UNAVAILABLE, "another process has the widget");
}

/* The next status, which has the value of a code that only the core gives. */
static SeStatus giveUnknownStatus(uint32_t index, SeDevice **opened) {
  return fail(SE_INTERNAL + 1, "the widget is odd");
}

static void makeTables(void) {
  plugin.known = makeCPlatform();
  device.known = *plugin.known.device;
  stream.known = *plugin.known.stream;
  plugin.known.name = VARIANT;
  plugin.known.device = &device.known;
  plugin.known.stream = &stream.known;

  if (is("shorter")) {
    plugin.known.size = offsetof(SePlugin, module);
    stream.known.size = offsetof(SeStreamTable, blockOnEvent);
    POISON_AFTER(plugin, plugin.known.size);
    POISON_AFTER(stream, stream.known.size);
  } else if (is("longer")) {
    plugin.known.size = sizeof plugin;
    device.known.size = sizeof device;
    stream.known.size = sizeof stream;
    POISON_AFTER(plugin, sizeof plugin.known);
    POISON_AFTER(device, sizeof device.known);
    POISON_AFTER(stream, sizeof stream.known);
  } else if (is("future")) {
    plugin.known.abiMajor = 77;
    POISON_AFTER(plugin, offsetof(SePlugin, name));
  } else if (is("incomplete")) {
    device.known.copyD2H = NULL;
  } else if (is("truncated")) {
    device.known.size = offsetof(SeDeviceTable, launch);
  } else if (is("tableless")) {
    plugin.known.device = NULL;
  } else if (is("startless")) {
    plugin.known.initialize = NULL;
  } else if (is("nameless")) {
    plugin.known.name = NULL;
  } else if (is("misnamed")) {
    plugin.known.name = "My:Platform";
  } else if (is("impostor")) {
    plugin.known.name = "host";
  } else if (is("driverless")) {
    plugin.known.initialize = findNoDriver;
  } else if (is("busy")) {
    plugin.known.openDevice = findDeviceBusy;
  } else if (is("odd")) {
    plugin.known.openDevice = giveUnknownStatus;
  }
}

const SePlugin *seGetPlugin(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, makeTables);
  return is("null") ? NULL : &plugin.known;
}
