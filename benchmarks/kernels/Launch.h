/// \file
/// One kernel on one device, with its arguments and the result that it must give:
///
///     launch.bind(256, n / 256, launch.input(x), launch.output(expected), n);
///     const Seconds time = launch.sample();
///     const bool isRight = launch.isRight();
#pragma once

#include "support/Comparison.h"

#include <streamexecutor/Device.h>
#include <streamexecutor/Module.h>
#include <streamexecutor/Stream.h>

#include <cstring>
#include <functional>
#include <span>
#include <vector>

namespace streamexecutor::bench {

/// How far a result may be from its reference.
struct Tolerance {
  /// For floats, the error as a share of the expected magnitude plus the buffer's mean magnitude.
  /// Integers must be equal.
  float relative = 1e-4F;
  /// The share of elements that may differ by more, for a chaotic computation.
  float outliers = 0;
};

/// The kernel parameter that takes an argument of type A.
template <typename A> struct ParameterFor { using Type = A; };
template <typename T> struct ParameterFor<GlobalDeviceMemorySlice<T>> {
  using Type = GlobalDeviceMemory<T>;
};

class Launch {
public:
  Launch(const Device &device, Module module, const char *kernel);
  Launch(const Launch &) = delete;

  /// What sizes are multiplied by, so that a GPU has enough to do.
  int getScale() const { return device_.getInfo().kind == DeviceKind::GPU ? 8 : 1; }

  /// A buffer that the kernel reads.
  template <typename T> GlobalDeviceMemorySlice<const T> input(const std::vector<T> &values) {
    return upload(values);
  }

  /// A buffer that the kernel writes. It starts each sample with every bit set.
  template <typename T>
  GlobalDeviceMemorySlice<T> output(const std::vector<T> &expected, Tolerance tolerance = {}) {
    std::vector<T> unwritten(expected.size());
    std::memset(unwritten.data(), 0xff, unwritten.size() * sizeof(T));
    return addResult(beforeSample_, std::move(unwritten), expected, tolerance);
  }

  /// A buffer that the kernel changes in place. It starts each launch as `initial`.
  template <typename T>
  GlobalDeviceMemorySlice<T> update(std::vector<T> initial, const std::vector<T> &expected,
                                    Tolerance tolerance = {}) {
    return addResult(beforeLaunch_, std::move(initial), expected, tolerance);
  }

  /// Sets the shape and the arguments, whose types are the kernel's parameters.
  template <typename... A> void bind(BlockDimensions block, GridDimensions grid, A... arguments) {
    using KernelT = Kernel<typename ParameterFor<A>::Type...>;
    queue_ = [=, this, kernel = getOrDie(module_.getKernel<KernelT>(kernel_))] {
      stream_.thenLaunch(block, grid, kernel, arguments...);
    };
  }

  /// The time of one launch and the wait for it.
  Seconds sample();
  /// Whether the last launch gave what was expected.
  bool isRight() const;

private:
  using Actions = std::vector<std::function<void()>>;

  template <typename T> GlobalDeviceMemorySlice<T> upload(const std::vector<T> &values) {
    GlobalDeviceMemorySlice<T> memory =
        getOrDie(device_.allocateDeviceMemory<T>(values.size())).asSlice();
    dieIfError(device_.synchronousCopyH2D(values, memory));
    return memory;
  }

  /// T is an integer, a float, or a vector of floats.
  template <typename T>
  GlobalDeviceMemorySlice<T> addResult(Actions &resets, std::vector<T> initial,
                                       const std::vector<T> &expected, Tolerance tolerance) {
    GlobalDeviceMemorySlice<T> memory = upload(initial);
    resets.emplace_back([this, memory, initial = std::move(initial)] {
      dieIfError(device_.synchronousCopyH2D(initial, memory));
    });
    checks_.emplace_back([this, memory, expected, tolerance] {
      std::vector<T> actual(expected.size());
      dieIfError(device_.synchronousCopyD2H(memory, actual));
      std::size_t wrong = 0;
      if constexpr (std::is_integral_v<T>) {
        for (std::size_t i = 0; i < actual.size(); ++i)
          wrong += actual[i] != expected[i];
      } else {
        wrong = countDistant(viewFloats(actual), viewFloats(expected), tolerance.relative);
      }
      return wrong <= tolerance.outliers * actual.size();
    });
    return memory;
  }

  template <typename T> static std::span<const float> viewFloats(const std::vector<T> &values) {
    return {reinterpret_cast<const float *>(values.data()),
            values.size() * sizeof(T) / sizeof(float)};
  }
  static std::size_t countDistant(std::span<const float> actual, std::span<const float> expected,
                                  float relative);

  Device device_;
  Stream stream_;
  Module module_;
  const char *kernel_;
  std::function<void()> queue_;
  Actions beforeSample_, beforeLaunch_;
  std::vector<std::function<bool()>> checks_;
};

} // namespace streamexecutor::bench
