/// \file
/// Random CUDA kernels, for testing a compiler against another. Each is free of races and undefined
/// behaviour, ends quickly, and has one right result if it is compiled with --fmad=false.
///
/// Every kernel has this signature, and folds all that a thread computes into its word of `hashes`:
///
///     __global__ void kSEED(const u8 *in, u8 *data, u32 *hashes, Parameters p, uint4 q, i32 r)
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace streamexecutor::random {

struct Shape {
  unsigned x = 1, y = 1, z = 1;

  unsigned getCount() const { return x * y * z; }
};

/// Has the layout of the struct in Preamble.cuh.
struct Parameters {
  std::uint8_t a;
  std::int16_t b;
  std::uint32_t c;
  std::uint64_t d;
  float e;
  std::uint32_t table[5];
};

struct RandomKernel {
  std::uint64_t seed = 0;
  std::string name;
  /// The kernel with its helpers, whose names differ from those of any other seed.
  std::string text;

  Shape block, grid;
  std::size_t dynamicSharedBytes = 0;

  std::vector<std::uint8_t> in;
  /// What the buffer holds before the launch.
  std::vector<std::uint8_t> data;
  Parameters p{};
  std::array<std::uint32_t, 4> q{};
  std::int32_t r = 0;

  unsigned getThreadCount() const { return block.getCount() * grid.getCount(); }
};

/// The same seed gives the same kernel with any compiler and standard library.
RandomKernel generateKernel(std::uint64_t seed);

/// One source that has them all. Their seeds must differ.
std::string getSource(std::span<const RandomKernel> kernels);

} // namespace streamexecutor::random
