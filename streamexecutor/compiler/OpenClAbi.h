/// \file
/// What se-compile's OpenCL C and the core that launches it agree on. Programs have such text
/// built in, so BuiltInAbi.h says how this may change.
///
/// The bundle's `code` is OpenCL C 1.2 for any driver. A kernel's `symbol` is its name there, and
/// its `parameters` are those of the CUDA source. A function's `value` is what code calls through.
/// An exported variable's `flags` is its place in `variables`, and its `value` is its size.
///
/// In the text, a kernel has these parameters, in order:
///  1. those of the source;
///  2. a global pointer for each of its `variables`;
///  3. if it `mayFail`, a global pointer to a FailureRecord, which is zero before the launch;
///  4. if it has `dynamicShared`, a local pointer, whose size must not be zero;
///  5. if it `readsSharedSize`, the size that the caller asked for, as a uint.
///
/// A plugin may define SE_LAUNCHES_IN_WARPS as 1 if a sub-group of 32 is then 32 neighbours in a
/// row. A kernel `k` may then have a twin `se_in_warps_k` with the same parameters, which the
/// plugin may launch in its place if the block's width is a multiple of 32. The core never sees it.
///
/// The bundle's `extra` is JSON, a null, and then the variables' first values:
///
///     {"kernels": [{"variables": [1], "mayFail": true, "dynamicShared": false,
///                   "readsSharedSize": false, "maxThreads": 1024, "privateBytes": 64}],
///      "variables": [{"bytes": 4, "start": 0, "given": 0}, {"bytes": 40, "start": 0, "given": 8}],
///      "failures": [{"place": "k.cu:7", "what": "assertion failed: i < n"}]}
///
/// `kernels` is in the bundle's order. `maxThreads` is zero if the code has no limit, and
/// `privateBytes` is the most that a thread takes of the stack. Each variable is an allocation of
/// its own, which begins with `given` bytes from `start` after the null, and is zero from there on.
#pragma once

#include <cstdint>
#include <string_view>

namespace streamexecutor::compiler {

inline constexpr std::string_view openClFormat = "opencl-text-2";

/// se-compile's exit status when the source is right, but the target cannot run it.
inline constexpr int unsupportedStatus = 4;

/// Written by the first thread of a launch that fails.
struct FailureRecord {
  std::uint32_t failure; ///< Its place in `failures`, counted from 1.
  std::uint32_t block[3];
  std::uint32_t thread[3];
  /// For a failure whose `what` is empty, which is an access outside dynamic shared memory.
  std::int32_t byte;
  std::uint32_t sharedBytes;
};

} // namespace streamexecutor::compiler
