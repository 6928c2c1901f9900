#pragma once

#include "memory/HostRanges.h"
#include "platform/PluginTables.h"

#include <streamexecutor/Platform.h>

#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

namespace streamexecutor::detail {

/// A loaded plugin and its open devices. Never destroyed.
class PlatformImpl final : public Platform {
public:
  PlatformImpl(const PluginTables &tables, std::filesystem::path path)
      : api(tables), name(tables.plugin.name), file(std::move(path)) {}

  /// Starts the driver on the first call, and gives the same answer ever after.
  Error start();
  std::size_t getCount() const noexcept { return devices_.size(); }
  Expected<Device> open(std::size_t index) const;

  const PluginTables api;
  const std::string name;
  const std::filesystem::path file;
  mutable HostRanges registeredRanges;

private:
  mutable std::mutex mutex_;
  std::optional<Error> started_;
  mutable std::vector<SeDevice *> handles_; ///< Kept even if the device then fails to open.
  mutable std::vector<DeviceImpl *> devices_;
};

} // namespace streamexecutor::detail
