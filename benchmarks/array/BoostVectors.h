/// \file
/// The same work in Boost.Compute, with a context, a queue and vectors of its own.
#pragma once

#include <memory>
#include <span>

struct _cl_device_id;

namespace streamexecutor::bench {

class BoostVectors {
public:
  BoostVectors(_cl_device_id *device, std::span<const float> a, std::span<const float> b);
  ~BoostVectors();

  /// `c = 2 * a + 3 * b`, this many times, and then a wait.
  void combine(int times);
  /// Reads part of `c`, and clears it.
  void takeResult(std::size_t start, std::span<float> values);
  float sum();

  void setIndices(std::span<const int> indices);
  /// From `a` to `c`, this many times, and then a wait.
  void gather(int times);
  void scatter(int times);
  std::size_t argMin();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace streamexecutor::bench
