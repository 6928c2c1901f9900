/// \file
/// Hand-written CUDA, on a stream of its own. Every call ends with a wait, and aborts on an error.
#pragma once

#include <cstddef>

struct CUstream_st;

namespace streamexecutor::bench {

class RawCuda {
public:
  RawCuda();
  RawCuda(const RawCuda &) = delete;
  ~RawCuda();

  /// With 16-byte loads. The count is a multiple of 4.
  void add(float *c, const float *a, const float *b, std::size_t count, int times);
  void combine(float *c, const float *a, const float *b, std::size_t count, int times);
  /// `c += k * a` with one thread for each element, through cuLaunchKernel.
  void accumulate(float *c, const float *a, float k, unsigned count, int times);
  /// CUB's sum, brought to the host.
  float sum(const float *a, std::size_t count);

private:
  void wait();

  CUstream_st *stream_ = nullptr;
  float *scratch_ = nullptr; ///< The sum, then CUB's temporary storage.
  float *pinnedSum_ = nullptr;
};

} // namespace streamexecutor::bench
