/// \file
/// The work that the library and its rivals are timed on.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace streamexecutor {
class Device;
}

namespace streamexecutor::bench {

enum class Algorithm {
  Sort,       ///< `keys`, in place.
  SortFloats, ///< `reals`, in place.
  SortByKey,  ///< `keys` and `weights`, in place. The result is the weights.
  ArgSort,    ///< `keys`.
  CopyIf,     ///< The `reals` that are above `threshold`.
  Unique,     ///< `runs`.
  Histogram,  ///< `reals`, in `bins` from 0 to 1.
  LowerBound, ///< `keys` in `runs`.
  SumByKey    ///< `weights` by `runs`. The result is the sums.
};

inline constexpr float threshold = 0.5F;
inline constexpr int bins = 256;

struct Inputs {
  std::vector<std::uint32_t> keys; ///< Random bits.
  std::vector<std::uint32_t> runs; ///< Sorted, with about eight of each.
  std::vector<float> reals;        ///< Random, from 0 up to 1.
  std::vector<float> weights;      ///< Small whole numbers, whose sums are exact.
};

/// Every type of result fits a double.
using Result = std::vector<double>;

/// Has its own copy of the inputs on the device, and room for results.
class Contender {
public:
  virtual ~Contender() = default;
  /// Restores what a sort has changed, and waits.
  virtual void restore() = 0;
  /// Runs it and waits. Where the result's size depends on the data, the host learns it.
  virtual void run(Algorithm algorithm) = 0;
  virtual Result getResult(Algorithm algorithm) = 0;
};

/// Adds comparisons with a rival, on one device at both sizes. Returns true.
bool addRival(const std::string &id, const std::string &name, double goal,
              const std::vector<Algorithm> &algorithms,
              std::unique_ptr<Contender> (*make)(const Device &, const Inputs &));

} // namespace streamexecutor::bench
