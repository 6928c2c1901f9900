// Boost.Compute on the first two OpenCL devices. It has no histogram, and searches for one value at
// a time, so those two are its for_each and transform with the plain code that a user would write.
#include "Rival.h"

#include <streamexecutor/interop/OpenCL.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/for_each.hpp>
#include <boost/compute/algorithm/iota.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/algorithm/unique_copy.hpp>
#include <boost/compute/closure.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

namespace compute = boost::compute;

namespace streamexecutor::bench {
namespace {

class Boost final : public Contender {
public:
  /// It shares our context, since a GPU takes over 100 us to switch between two.
  Boost(const Device &device, const Inputs &in)
      : queue_(compute::context(getOrDie(interop::opencl::getContext(device))),
               compute::device(getOrDie(interop::opencl::getDeviceId(device)))),
        keys_(in.keys, queue_), runs_(in.runs, queue_), outKeys_(in.keys, queue_),
        positions_(in.keys, queue_), reals_(in.reals, queue_), weights_(in.weights, queue_),
        outReals_(in.reals, queue_), outWeights_(in.weights, queue_) {}

  void restore() override {
    compute::copy(keys_.begin(), keys_.end(), outKeys_.begin(), queue_);
    compute::copy(reals_.begin(), reals_.end(), outReals_.begin(), queue_);
    compute::copy(weights_.begin(), weights_.end(), outWeights_.begin(), queue_);
    queue_.finish();
  }

  void run(Algorithm algorithm) override {
    count_ = keys_.size();
    queue(algorithm);
    queue_.finish();
  }

  Result getResult(Algorithm algorithm) override {
    if (algorithm == Algorithm::Sort || algorithm == Algorithm::Unique)
      return download(outKeys_);
    if (algorithm == Algorithm::CopyIf)
      return download(outReals_);
    if (algorithm == Algorithm::SortByKey || algorithm == Algorithm::SumByKey)
      return download(outWeights_);
    return download(positions_);
  }

private:
  void queue(Algorithm algorithm) {
    switch (algorithm) {
    case Algorithm::SortByKey:
      return compute::stable_sort_by_key(outKeys_.begin(), outKeys_.end(), outWeights_.begin(),
                                         queue_);
    case Algorithm::ArgSort:
      compute::copy(keys_.begin(), keys_.end(), outKeys_.begin(), queue_);
      compute::iota(positions_.begin(), positions_.end(), 0U, queue_);
      return compute::stable_sort_by_key(outKeys_.begin(), outKeys_.end(), positions_.begin(),
                                         queue_);
    case Algorithm::CopyIf:
      count_ = compute::copy_if(reals_.begin(), reals_.end(), outReals_.begin(),
                                compute::_1 > threshold, queue_)
                   .get_index();
      return;
    case Algorithm::Unique:
      count_ =
          compute::unique_copy(runs_.begin(), runs_.end(), outKeys_.begin(), queue_).get_index();
      return;
    case Algorithm::Histogram:
      return countBins();
    case Algorithm::LowerBound:
      return search();
    case Algorithm::SumByKey:
      count_ = compute::reduce_by_key(runs_.begin(), runs_.end(), weights_.begin(),
                                      outKeys_.begin(), outWeights_.begin(), queue_)
                   .first.get_index();
      return;
    default:
      return compute::sort(outKeys_.begin(), outKeys_.end(), queue_);
    }
  }

  void countBins() {
    auto &counts = positions_;
    const int binCount = bins;
    BOOST_COMPUTE_CLOSURE(void, count, (float x), (counts, binCount), {
      if (x >= 0 && x < 1)
        atomic_inc(counts + (int)(x * binCount));
    });
    compute::fill_n(counts.begin(), bins, 0U, queue_);
    compute::for_each(reals_.begin(), reals_.end(), count, queue_);
    count_ = bins;
  }

  void search() {
    auto &runs = runs_;
    const auto size = static_cast<unsigned>(count_);
    BOOST_COMPUTE_CLOSURE(unsigned, find, (unsigned key), (runs, size), {
      uint low = 0, high = size;
      while (low < high) {
        const uint middle = low + (high - low) / 2;
        if (runs[middle] < key)
          low = middle + 1;
        else
          high = middle;
      }
      return low;
    });
    compute::transform(keys_.begin(), keys_.end(), positions_.begin(), find, queue_);
  }

  template <typename T> Result download(const compute::vector<T> &all) {
    std::vector<T> values(count_);
    queue_.enqueue_read_buffer(all.get_buffer(), 0, count_ * sizeof(T), values.data());
    return Result(values.begin(), values.end());
  }

  compute::command_queue queue_;
  compute::vector<unsigned> keys_, runs_, outKeys_, positions_;
  compute::vector<float> reals_, weights_, outReals_, outWeights_;
  std::size_t count_ = 0;
};

[[maybe_unused]] const bool added = [] {
  for (const char *id : {"opencl:0", "opencl:1"})
    addRival(id, "Boost.Compute", 1.5,
             {Algorithm::Sort, Algorithm::SortByKey, Algorithm::ArgSort, Algorithm::CopyIf,
              Algorithm::Unique, Algorithm::Histogram, Algorithm::LowerBound, Algorithm::SumByKey},
             [](const Device &device, const Inputs &in) -> std::unique_ptr<Contender> {
               return std::make_unique<Boost>(device, in);
             });
  return true;
}();

} // namespace
} // namespace streamexecutor::bench
