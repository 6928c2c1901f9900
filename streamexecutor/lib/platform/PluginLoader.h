#pragma once

#include "platform/PluginTables.h"

#include <streamexecutor/Error.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace streamexecutor::detail {

/// The folders of SE_PLUGIN_PATH, then the one beside this library.
std::vector<std::filesystem::path> getPluginFolders();

/// The file for each platform name in those folders. The first folder wins.
std::map<std::string, std::filesystem::path> findPlugins();

/// Opens a plugin and checks its tables. An error names the file and the cause.
Expected<PluginTables> openPlugin(const std::filesystem::path &file);

/// A failed plugin call's code, with the calling thread's message.
Error getPluginError(const SePlugin &plugin, SeStatus status) noexcept;

} // namespace streamexecutor::detail
