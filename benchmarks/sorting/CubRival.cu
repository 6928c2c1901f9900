// CUB in its quickest forms: sorts between two buffers, 32-bit counts, and a predicate for
// selecting.
#include "Rival.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include <cstdio>
#include <cstdlib>

namespace streamexecutor::bench {
namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "a baseline failed: %s\n", cudaGetErrorString(status));
  std::abort();
}

struct IsAbove {
  __device__ bool operator()(float x) const { return x > threshold; }
};

class Cub final : public Contender {
public:
  explicit Cub(const Inputs &in) : count_(static_cast<int>(in.keys.size())) {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    check(cudaMallocHost(&kept_, sizeof(int)));
    keys_ = upload(in.keys), reals_ = upload(in.reals), weights_ = upload(in.weights);
    sortedKeys_ = {upload(in.keys), upload(in.keys)};
    sortedReals_ = {upload(in.reals), upload(in.reals)};
    sortedWeights_ = {upload(in.weights), upload(in.weights)};
    counts_ = upload(std::vector<int>(bins));
    scratch_ = upload(std::vector<char>(scratchBytes));
    check(cudaDeviceSynchronize());
  }
  ~Cub() override {
    for (void *memory : owned_)
      check(cudaFree(memory));
    check(cudaFreeHost(kept_));
    check(cudaStreamDestroy(stream_));
  }

  void restore() override {
    check(cudaMemcpyAsync(sortedKeys_.Current(), keys_, 4 * count_, cudaMemcpyDefault, stream_));
    check(cudaMemcpyAsync(sortedReals_.Current(), reals_, 4 * count_, cudaMemcpyDefault, stream_));
    check(cudaMemcpyAsync(sortedWeights_.Current(), weights_, 4 * count_, cudaMemcpyDefault,
                          stream_));
    check(cudaStreamSynchronize(stream_));
  }

  void run(Algorithm algorithm) override {
    using Radix = cub::DeviceRadixSort;
    std::size_t bytes = scratchBytes;
    if (algorithm == Algorithm::Sort) {
      check(Radix::SortKeys(scratch_, bytes, sortedKeys_, count_, 0, 32, stream_));
    } else if (algorithm == Algorithm::SortFloats) {
      check(Radix::SortKeys(scratch_, bytes, sortedReals_, count_, 0, 32, stream_));
    } else if (algorithm == Algorithm::SortByKey) {
      check(Radix::SortPairs(scratch_, bytes, sortedKeys_, sortedWeights_, count_, 0, 32, stream_));
    } else if (algorithm == Algorithm::CopyIf) {
      check(cub::DeviceSelect::If(scratch_, bytes, reals_, sortedReals_.Current(), counts_, count_,
                                  IsAbove(), stream_));
      check(cudaMemcpyAsync(kept_, counts_, sizeof(int), cudaMemcpyDeviceToHost, stream_));
    } else {
      check(cub::DeviceHistogram::HistogramEven(scratch_, bytes, reals_, counts_, bins + 1, 0.0F,
                                                1.0F, count_, stream_));
    }
    check(cudaStreamSynchronize(stream_));
  }

  Result getResult(Algorithm algorithm) override {
    if (algorithm == Algorithm::Sort)
      return download(sortedKeys_.Current(), count_);
    if (algorithm == Algorithm::SortByKey)
      return download(sortedWeights_.Current(), count_);
    if (algorithm == Algorithm::Histogram)
      return download(counts_, bins);
    return download(sortedReals_.Current(), algorithm == Algorithm::CopyIf ? *kept_ : count_);
  }

private:
  static constexpr std::size_t scratchBytes = 32 << 20;

  template <typename T> T *upload(const std::vector<T> &values) {
    check(cudaMalloc(&owned_.emplace_back(), values.size() * sizeof(T)));
    check(cudaMemcpy(owned_.back(), values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
    return static_cast<T *>(owned_.back());
  }
  template <typename T> static Result download(const T *memory, int count) {
    std::vector<T> values(count);
    check(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDefault));
    return Result(values.begin(), values.end());
  }

  int count_;
  cudaStream_t stream_{};
  std::vector<void *> owned_;
  std::uint32_t *keys_;
  float *reals_, *weights_;
  cub::DoubleBuffer<std::uint32_t> sortedKeys_;
  cub::DoubleBuffer<float> sortedReals_, sortedWeights_;
  int *counts_, *kept_;
  char *scratch_;
};

[[maybe_unused]] const bool added =
    addRival("cuda", "CUB", 0.95,
             {Algorithm::Sort, Algorithm::SortFloats, Algorithm::SortByKey, Algorithm::CopyIf,
              Algorithm::Histogram},
             [](const Device &, const Inputs &in) -> std::unique_ptr<Contender> {
               return std::make_unique<Cub>(in);
             });

} // namespace
} // namespace streamexecutor::bench
