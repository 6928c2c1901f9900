/// \file
/// Lets CUDA source declare a name that NVRTC leaves free, though every platform's prelude supplies
/// it for sources that were written for nvcc.
///
///     const float M_PI = 3.14f;       #undef M_PI
///     typedef char int8_t;            #define int8_t __se_own_int8_t
#pragma once

#include <string>

namespace streamexecutor::detail {

/// Puts such a directive just before each declaration, so that it is in the same branch of an #if.
/// Every token keeps its line.
std::string makeWayForOwnNames(std::string text);

} // namespace streamexecutor::detail
