/// \file
/// Where a program starts: it finds platforms and devices by name.
///
/// A platform is a plugin, libse_platform_<name>.so. It is looked for in the folders of
/// SE_PLUGIN_PATH, then in streamexecutor/ beside this library, and is started on first use. One
/// that cannot start leaves the others working.
#pragma once

#include <streamexecutor/Platform.h>
#include <streamexecutor/detail/Timeout.h>

#include <string>
#include <string_view>
#include <vector>

namespace streamexecutor {

/// The platforms of this process. Any thread may call it.
class SE_API PlatformManager {
public:
  PlatformManager() = delete;

  /// Starts the platform of this name, in any letter case. NotFound lists the known names, and
  /// Unavailable gives the reason.
  static Expected<Platform *> getPlatformByName(std::string_view name) noexcept;
  /// Starts every plugin found, and gives those that could start.
  static std::vector<Platform *> getPlatforms() noexcept;
  /// The name of every plugin found, whether or not it can start. Starts none.
  static std::vector<std::string> getPlatformNames() noexcept;
  /// Loads and starts the plugin in this file. Its name must not be another file's.
  static Expected<Platform *> loadPlugin(const std::string &path) noexcept;

  /// Opens a device by a name such as "opencl:1", or "opencl" for the first. It fails as
  /// getPlatformByName and Platform::getDevice do.
  static Expected<Device> getDevice(std::string_view name) noexcept;
  /// SE_DEVICE if it is set. Otherwise a CUDA device, an OpenCL GPU or the host, in that order.
  static Expected<Device> getDefaultDevice() noexcept;

  /// Limits how long the process's exit waits for queued work, which by default it finishes. This
  /// overrides SE_EXIT_TIMEOUT. Work that is left may still be running while static destructors do.
  template <typename Rep, typename Period>
  static void setExitTimeout(std::chrono::duration<Rep, Period> timeout) noexcept {
    limitExit(detail::toTimeout(timeout));
  }

private:
  static void limitExit(std::chrono::nanoseconds timeout) noexcept;
};

} // namespace streamexecutor
