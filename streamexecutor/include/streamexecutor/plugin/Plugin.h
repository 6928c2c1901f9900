/// \file
/// Writing a platform in C++. Derive from Platform and PlatformDevice, override the pure virtual
/// methods, and name the platform class once:
///
///     SE_EXPORT_PLATFORM(MyPlatform)
///
/// A plugin needs only this header and does not link the core. Each method follows the rules of the
/// function of the same name in plugin/Abi.h. An exception that leaves one becomes its error.
#pragma once

#include <streamexecutor/plugin/PlatformDevice.h>
#include <streamexecutor/plugin/detail/Tables.h>

/// Defines the plugin's entry point. Write it once, at global scope.
#define SE_EXPORT_PLATFORM(PlatformClass)                                                          \
  extern "C" const SePlugin *seGetPlugin() {                                                       \
    return ::streamexecutor::plugin::detail::Tables<PlatformClass>::get();                         \
  }
