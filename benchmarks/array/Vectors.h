/// \file
/// The arrays that every comparison works on, and our side of those that all platforms share.
#pragma once

#include "support/Comparison.h"

#include <streamexecutor/Array.h>

namespace streamexecutor::bench {

using Floats = DeviceArray<float>;

/// Both inputs repeat with this period.
inline constexpr std::size_t period = 1 << 16;
inline float getA(std::size_t i) { return static_cast<float>(i % period * 37 % 1001 + 1); }
inline float getB(std::size_t i) { return static_cast<float>(i % period * 11 % 503 + 1); }

inline float *getPointer(const Floats &array) {
  return getOrDie(array.asSlice().getDevicePointer());
}

class Vectors {
public:
  Vectors(const Device &device, std::size_t count);

  void wait() const { dieIfError(stream.blockHostUntilDone()); }

  /// Results are checked in three runs of this many elements.
  static constexpr std::size_t checkedCount = 1024;
  std::array<std::size_t, 3> getCheckedStarts() const {
    return {0, (count - checkedCount) / 2, count - checkedCount};
  }
  /// Makes `comparison` clear `c` before each sample, and check that it is `p * a + q * b` after.
  void expectCombination(Comparison &comparison, float p, float q);
  /// The same for `total`, which must be within `tolerance` of the sum of `a`.
  void expectSum(Comparison &comparison, double tolerance);

  /// `c = 2 * a + 3 * b`, into a new array each time, and then a wait.
  void combine();
  /// `total = sum(a)`.
  void addUp();

  const std::size_t count;
  const int times; ///< How many operations make a sample of a useful length.
  Stream stream;
  Floats a, b, c;
  float total = 0;
};

/// Adds the comparison "DEVICE/name", which is skipped if there is no such device.
bool addOnVectors(const std::string &device, const std::string &name, std::size_t count,
                  std::function<void(Comparison &, Vectors &)> body);

} // namespace streamexecutor::bench
