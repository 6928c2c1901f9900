#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/plugin/Abi.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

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

/// Where this library's file is. Empty if that is not known.
const std::filesystem::path &getLibraryFolder();

/// The folders of SE_PLUGIN_PATH, then the one beside this library.
std::vector<std::string> getPluginFolders();

/// The file for each platform name in those folders. The first folder wins.
std::map<std::string, std::filesystem::path> findPlugins();

/// Opens a plugin and checks its tables. An error names the file and the cause.
Expected<PluginTables> openPlugin(const std::filesystem::path &file);

/// A failed plugin call's code, with the calling thread's message.
Error getPluginError(const SePlugin &plugin, SeStatus status) noexcept;

} // namespace streamexecutor::detail
