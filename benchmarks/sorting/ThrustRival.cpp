// Thrust's TBB back end, and oneTBB's own sort. Thrust has no histogram, so that is oneTBB's
// reduction.
#include "Rival.h"

#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_TBB
#include <tbb/parallel_reduce.h>
#include <tbb/parallel_sort.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/unique.h>

#include <array>
#include <malloc.h>

namespace streamexecutor::bench {
namespace {

class Thrust final : public Contender {
public:
  explicit Thrust(const Inputs &in) : in_(in), out_(in), positions_(in.keys.size()) {
    // Thrust's temporaries then reuse their pages, as ours do in the pool.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
  }

  void restore() override { out_ = in_; }

  void run(Algorithm algorithm) override {
    const auto &par = thrust::tbb::par;
    const std::size_t n = count_ = in_.keys.size();
    const std::uint32_t *const keys = in_.keys.data(), *const runs = in_.runs.data();
    const float *const reals = in_.reals.data();
    std::uint32_t *const outKeys = out_.keys.data();
    float *const outReals = out_.reals.data(), *const outWeights = out_.weights.data();
    switch (algorithm) {
    case Algorithm::Sort:
      return tbb::parallel_sort(outKeys, outKeys + n);
    case Algorithm::SortFloats:
      return tbb::parallel_sort(outReals, outReals + n);
    case Algorithm::SortByKey:
      return thrust::stable_sort_by_key(par, outKeys, outKeys + n, outWeights);
    case Algorithm::ArgSort:
      thrust::copy(par, keys, keys + n, outKeys);
      thrust::sequence(par, positions_.data(), positions_.data() + n);
      return thrust::stable_sort_by_key(par, outKeys, outKeys + n, positions_.data());
    case Algorithm::CopyIf:
      count_ =
          thrust::copy_if(par, reals, reals + n, outReals, [](float x) { return x > threshold; }) -
          outReals;
      return;
    case Algorithm::Unique:
      count_ = thrust::unique_copy(par, runs, runs + n, outKeys) - outKeys;
      return;
    case Algorithm::Histogram:
      return countBins();
    case Algorithm::LowerBound:
      thrust::lower_bound(par, runs, runs + n, keys, keys + n, positions_.data());
      return;
    case Algorithm::SumByKey:
      count_ = thrust::reduce_by_key(par, runs, runs + n, in_.weights.data(), outKeys, outWeights)
                   .first -
               outKeys;
    }
  }

  Result getResult(Algorithm algorithm) override {
    const auto take = [&](const auto &all) { return Result(all.begin(), all.begin() + count_); };
    if (algorithm == Algorithm::Sort || algorithm == Algorithm::Unique)
      return take(out_.keys);
    if (algorithm == Algorithm::SortFloats || algorithm == Algorithm::CopyIf)
      return take(out_.reals);
    if (algorithm == Algorithm::SortByKey || algorithm == Algorithm::SumByKey)
      return take(out_.weights);
    return take(positions_);
  }

private:
  void countBins() {
    using Counts = std::array<std::size_t, bins>;
    const Counts all = tbb::parallel_reduce(
        tbb::blocked_range(in_.reals.data(), in_.reals.data() + count_, 4096), Counts{},
        [](const auto &range, Counts counts) {
          for (const float x : range)
            if (x >= 0 && x < 1)
              ++counts[static_cast<int>(x * bins)];
          return counts;
        },
        [](Counts a, const Counts &b) {
          for (int bin = 0; bin < bins; ++bin)
            a[bin] += b[bin];
          return a;
        });
    std::copy(all.begin(), all.end(), positions_.begin());
    count_ = bins;
  }

  const Inputs &in_;
  Inputs out_;
  std::vector<std::size_t> positions_;
  std::size_t count_ = 0;
};

std::unique_ptr<Contender> makeThrust(const Device &, const Inputs &in) {
  return std::make_unique<Thrust>(in);
}

[[maybe_unused]] const bool added =
    addRival("host", "parallel_sort", 2, {Algorithm::Sort, Algorithm::SortFloats}, makeThrust) &&
    addRival("host", "Thrust", 0.95,
             {Algorithm::SortByKey, Algorithm::ArgSort, Algorithm::CopyIf, Algorithm::Unique,
              Algorithm::LowerBound, Algorithm::SumByKey},
             makeThrust) &&
    addRival("host", "parallel_reduce", 0.95, {Algorithm::Histogram}, makeThrust);

} // namespace
} // namespace streamexecutor::bench
