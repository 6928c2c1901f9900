#pragma once

#include <streamexecutor/plugin/Abi.h>

namespace streamexecutor::detail {

/// A plugin's tables at this core's sizes. What the plugin lacks is null.
struct PluginTables {
  SePlugin plugin{};
  SeDeviceTable device{};
  SeMemoryTable memory{};
  SeStreamTable stream{};
  SeModuleTable module{};
  SeCompilerTable compiler{};
  SeGraphTable graph{};
  SeInteropTable interop{};
};

} // namespace streamexecutor::detail
