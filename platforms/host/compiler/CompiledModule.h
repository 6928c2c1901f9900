#pragma once

#include <streamexecutor/plugin/PlatformDevice.h>

namespace streamexecutor::host {

/// Loads a bundle of Compiler. The result is a HostModule.
Expected<std::unique_ptr<plugin::PlatformModule>>
loadCompiledModule(std::span<const std::byte> code);

} // namespace streamexecutor::host
