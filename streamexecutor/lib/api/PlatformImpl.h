#pragma once

#include "api/Handles.h"

#include <streamexecutor/Platform.h>

#include <filesystem>

namespace streamexecutor::detail {

/// A loaded plugin and its open devices. Never destroyed.
class PlatformImpl final : public Platform {
public:
  PlatformImpl(const PluginTables &tables, std::filesystem::path path)
      : api(tables), name(tables.plugin.name), file(std::move(path)) {}

  /// Starts the driver on the first call, and gives the same answer ever after.
  Error start();
  std::size_t getCount() const noexcept { return count_; }
  Expected<Device> open(std::size_t index) const;

  const PluginTables api;
  const std::string name;
  const std::filesystem::path file;
  mutable HostRanges registeredRanges;

private:
  mutable Mutex mutex_;
  std::optional<Error> started_ SE_GUARDED_BY(mutex_);
  std::size_t count_ = 0; ///< Set by `start`.
  /// A handle is kept even if the device then fails to open.
  mutable std::vector<SeDevice *> handles_ SE_GUARDED_BY(mutex_);
  mutable std::vector<DeviceImpl *> devices_ SE_GUARDED_BY(mutex_);
};

} // namespace streamexecutor::detail
