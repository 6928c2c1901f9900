#pragma once

#include <streamexecutor/Stream.h>

namespace streamexecutor::detail {

/// The stream of the innermost createGraph or update that is running on this thread, or null.
SE_API Stream *getCurrentRecording() noexcept;

} // namespace streamexecutor::detail
