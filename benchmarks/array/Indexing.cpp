#include "Indexing.h"

#include <streamexecutor/Algorithms.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace streamexecutor::bench {

IndexedVectors::IndexedVectors(Vectors &vectors) : v(vectors), order(v.count) {
  values = getOrDie(v.a.assign(randomUniform<float>(v.stream, v.count, 1) + 1.0f).toHost());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(2));
  indices = getOrDie(DeviceArray<int>::fromHost(v.stream, order));
  v.wait();
}

void IndexedVectors::setUp(Comparison &comparison, Indexing operation) {
  comparison.setOperations(v.times);
  comparison.ours([=, this] {
    takeResult = nullptr;
    for (int i = 0; i < v.times; ++i) {
      if (operation == Indexing::Gather)
        v.c.assign(gather(v.a, indices));
      else if (operation == Indexing::Scatter)
        dieIfError(scatter(v.c, indices, v.a));
      else
        least = getOrDie(argMin(v.a));
    }
    v.wait();
  });
  comparison.check([=, this] {
    if (operation == Indexing::ArgMin)
      return values.begin() + std::exchange(least, 0) == std::ranges::min_element(values);
    std::vector<float> result = getOrDie(v.c.toHost());
    if (takeResult)
      takeResult(result);
    v.stream.thenFill(v.c, 0.0f);
    v.wait();
    for (std::size_t i = 0; i < v.count; ++i)
      if (operation == Indexing::Gather ? result[i] != values[order[i]]
                                        : result[order[i]] != values[i])
        return false;
    return true;
  });
}

bool addIndexing(const std::string &device,
                 const std::function<void(Comparison &, IndexedVectors &, Indexing)> &addBaseline) {
  for (const auto &[name, which] : {std::pair("gather", Indexing::Gather),
                                    {"scatter", Indexing::Scatter},
                                    {"argMin", Indexing::ArgMin}})
    for (const std::size_t count : {100'000, 1 << 24})
      addOnVectors(device, name, count, [=, operation = which](Comparison &comparison, Vectors &v) {
        IndexedVectors indexed(v);
        indexed.setUp(comparison, operation);
        addBaseline(comparison, indexed, operation);
        comparison.run();
      });
  return true;
}

} // namespace streamexecutor::bench
