/// \file
/// Lets a type of yours be a launch argument, or the device side of a stream's copy or fill.
///
///     template <> struct se::KernelArgumentTraits<Image> {
///       static se::Expected<se::GlobalDeviceMemorySlice<float>>
///       beforeLaunch(const se::ArgumentUse &use, const Image &image) {
///         return image.pixels.asSlice();
///       }
///       // Optional. It runs once the launch is queued, or was refused.
///       static void afterLaunch(const se::ArgumentUse &use, const Image &image,
///                               const se::GlobalDeviceMemorySlice<float> &passed) {}
///     };
///
/// beforeLaunch gives the ordinary argument to pass instead: a value, memory or a slice. Its error
/// becomes the stream's, and nothing is launched. Both hooks may queue work on the stream.
#pragma once

namespace streamexecutor {

class KernelBase;
class Stream;

/// What an argument is about to be used for.
struct ArgumentUse {
  Stream &stream;           ///< Where the work is being queued.
  const KernelBase *kernel; ///< Null in a copy or fill.
  bool readOnly;            ///< The work promises not to write through it.
  /// The host's parameter or the device code's is const, so the work needs the present values.
  bool isInput = readOnly;
};

/// Specialise this, with the hooks that KernelArgumentTraits.h shows, to pass a T.
template <typename T> struct KernelArgumentTraits {};

} // namespace streamexecutor
