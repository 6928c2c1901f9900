/// \file
/// What the matrix products share.
#pragma once

#include "Launch.h"
#include "Random.h"

namespace streamexecutor::bench {

/// For a kernel that takes (a, b, c, n), whose blocks of 16 x 16 each fill `span` x `span` of c.
inline void setUpProduct(Launch &launch, int n, int span) {
  Random random;
  const std::vector<float> a = random.makeFloats(n * n, -1, 1), b = random.makeFloats(n * n, -1, 1);
  std::vector<float> c(n * n);
  for (int row = 0; row < n; ++row)
    for (int k = 0; k < n; ++k)
      for (int column = 0; column < n; ++column)
        c[row * n + column] += a[row * n + k] * b[k * n + column];
  launch.bind({16, 16}, {n / span, n / span}, launch.input(a), launch.input(b), launch.output(c),
              n);
}

} // namespace streamexecutor::bench
