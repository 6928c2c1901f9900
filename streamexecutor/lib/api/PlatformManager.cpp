#include <streamexecutor/PlatformManager.h>

#include "api/DeviceName.h"
#include "api/PlatformImpl.h"
#include "support/Text.h"

#include <set>

namespace streamexecutor {
using namespace detail;
namespace fs = std::filesystem;
namespace {

/// The plugins that are loaded, by name.
class LoadedPlatforms {
public:
  static LoadedPlatforms &get() {
    static auto *const platforms = new LoadedPlatforms;
    return *platforms;
  }

  PlatformImpl *find(const std::string &name) {
    const Lock lock(mutex_);
    const auto found = byName_.find(name);
    return found == byName_.end() ? nullptr : &found->second;
  }

  PlatformImpl &add(const PluginTables &tables, const fs::path &file) {
    const Lock lock(mutex_);
    return byName_.try_emplace(tables.plugin.name, tables, file).first->second;
  }

  std::vector<std::string> getKnownNames() {
    std::set<std::string> names;
    for (const auto &[name, file] : findPlugins())
      names.insert(name);
    const Lock lock(mutex_);
    for (const auto &[name, platform] : byName_)
      names.insert(name);
    return {names.begin(), names.end()};
  }

private:
  Mutex mutex_;
  std::map<std::string, PlatformImpl> byName_ SE_GUARDED_BY(mutex_);
};

Expected<Platform *> start(PlatformImpl &platform) {
  if (Error error = platform.start())
    return error;
  return &platform;
}

bool isSameFile(const fs::path &a, const fs::path &b) {
  std::error_code ignored;
  return a == b || fs::equivalent(a, b, ignored);
}

Error nameIsTaken(const fs::path &file, const std::string &name, const fs::path &owner) {
  return invalid("plugin {}: the platform name '{}' is already taken by {}", file.string(), name,
                 owner.string());
}

Error unknownPlatform(std::string_view name) {
  const std::vector<std::string> known = LoadedPlatforms::get().getKnownNames();
  if (!known.empty())
    return fail(ErrorCode::NotFound, "unknown platform '{}'; the known ones are {}", name,
                joinWithCommas(known));
  return fail(ErrorCode::NotFound, "unknown platform '{}'; there is no plugin at all in {}", name,
              joinWithCommas(getPluginFolders()));
}

} // namespace

Expected<Platform *> PlatformManager::getPlatformByName(std::string_view name) noexcept {
  return guard([&]() -> Expected<Platform *> {
    if (isForked())
      return forkedError("getPlatformByName");
    const std::string key = toLower(name);
    if (PlatformImpl *loaded = LoadedPlatforms::get().find(key))
      return start(*loaded);
    const auto files = findPlugins();
    const auto found = files.find(key);
    if (found == files.end())
      return unknownPlatform(name);
    const fs::path &file = found->second;
    const Expected<PluginTables> tables = openPlugin(file);
    if (!tables)
      return tables.takeError();
    if (const std::string claimed = tables->plugin.name; claimed != key) {
      if (const auto owner = files.find(claimed); owner != files.end())
        return nameIsTaken(file, claimed, owner->second);
      return invalid("plugin {}: it calls itself '{}', but its file name says '{}'", file.string(),
                     claimed, key);
    }
    return start(LoadedPlatforms::get().add(*tables, file));
  });
}

std::vector<std::string> PlatformManager::getPlatformNames() noexcept {
  try {
    return isForked() ? std::vector<std::string>() : LoadedPlatforms::get().getKnownNames();
  } catch (const std::exception &) {
    return {};
  }
}

std::vector<Platform *> PlatformManager::getPlatforms() noexcept {
  try {
    std::vector<Platform *> platforms;
    for (const std::string &name : getPlatformNames())
      if (const Expected<Platform *> platform = getPlatformByName(name))
        platforms.push_back(*platform);
    return platforms;
  } catch (const std::bad_alloc &) {
    return {};
  }
}

Expected<Platform *> PlatformManager::loadPlugin(const std::string &path) noexcept {
  return guard([&]() -> Expected<Platform *> {
    if (isForked())
      return forkedError("loadPlugin");
    if (path.empty())
      return invalid("loadPlugin: the path is empty");
    const fs::path file = fs::absolute(path);
    const Expected<PluginTables> tables = openPlugin(file);
    if (!tables)
      return tables.takeError();
    // A name is taken by a plugin on the search path too, so the order of calls does not matter.
    const std::string name = tables->plugin.name;
    const auto files = findPlugins();
    const auto installed = files.find(name);
    if (!LoadedPlatforms::get().find(name) && installed != files.end() &&
        !isSameFile(installed->second, file))
      return nameIsTaken(file, name, installed->second);
    PlatformImpl &platform = LoadedPlatforms::get().add(*tables, file);
    if (!isSameFile(platform.file, file))
      return nameIsTaken(file, name, platform.file);
    return start(platform);
  });
}

Expected<Device> PlatformManager::getDevice(std::string_view name) noexcept {
  const Expected<DeviceName> parsed = parseDeviceName(name);
  if (!parsed)
    return parsed.takeError();
  const Expected<Platform *> platform = getPlatformByName(parsed->platform);
  if (!platform)
    return platform.takeError();
  return (*platform)->getDevice(parsed->index);
}

} // namespace streamexecutor
