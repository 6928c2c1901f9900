#pragma once

#include "code/KernelImpl.h"

namespace streamexecutor::detail {

class StreamImpl;

/// Gives the plugin a launch of a kernel that has HiddenArguments. No other thread may be queuing
/// work on the stream.
Error launchWithHiddenArguments(StreamImpl &stream, const KernelImpl &kernel,
                                const SeLaunch &launch) noexcept;

} // namespace streamexecutor::detail
