/// \file
/// gather, scatter and argMin, against a library that works on `Vectors` or on copies of them.
#pragma once

#include "Vectors.h"

namespace streamexecutor::bench {

enum class Indexing { Gather, Scatter, ArgMin };

/// Random values in `a`, and a random permutation. Results go to `c`, or to `least`.
class IndexedVectors {
public:
  explicit IndexedVectors(Vectors &vectors);

  /// Gives `comparison` our side and the check. The baseline is the caller's to add.
  void setUp(Comparison &comparison, Indexing operation);

  Vectors &v;
  std::vector<float> values;
  std::vector<int> order;
  DeviceArray<int> indices;
  std::size_t least = 0;
  /// A side that has a `c` of its own sets this as it runs, for the check.
  std::function<void(std::span<float>)> takeResult;
};

/// Adds each operation at 100,000 and 2^24 elements.
bool addIndexing(const std::string &device,
                 const std::function<void(Comparison &, IndexedVectors &, Indexing)> &addBaseline);

} // namespace streamexecutor::bench
