/// \file
/// For the conformance suite. Not a public interface.
#pragma once

#include <streamexecutor/Stream.h>

namespace streamexecutor::detail {

/// Work behind a callback normally waits in the core. From now on this stream's callbacks use the
/// plugin's holdStream instead, so that later work reaches the plugin at once and waits there.
SE_API void holdInPlugin(const Stream &stream) noexcept;

} // namespace streamexecutor::detail
