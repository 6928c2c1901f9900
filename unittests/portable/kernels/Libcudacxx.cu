// libcu++, which is CUDA's standard library.
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>

namespace lib = cuda::std;

CHECKED(atomics) {
  BEGIN;
  __shared__ int sum, largest;
  __shared__ float real;
  __shared__ unsigned char bytes[4];
  __shared__ cuda::atomic<unsigned, cuda::thread_scope_block> winner;
  if (t == 0)
    sum = largest = real = bytes[1] = bytes[2] = 0, winner.store(0);
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block>(sum).fetch_add(in[t], lib::memory_order_relaxed);
  cuda::atomic_ref<int>(largest).fetch_max(in[t]);
  cuda::atomic_ref<float, cuda::thread_scope_device>(real) += 0.5f;
  cuda::atomic_ref<unsigned char, cuda::thread_scope_block>(bytes[1 + t % 2])++;
  unsigned expected = 0;
  CHECK(__syncthreads_count(winner.compare_exchange_strong(expected, in[t])) == 1);
  CHECK(sum == count * (count + 1) / 2 && largest == count && real == count / 2.0f);
  CHECK(bytes[2] == count / 2 && winner.load(lib::memory_order_acquire) != 0);
}

CHECKED(values) {
  BEGIN;
  static_assert(lib::is_same_v<lib::common_type_t<int, float>, float>);
  static_assert(lib::numeric_limits<short>::max() == 32767);
  const lib::array<int, 3> three{in[t], 2, 3};
  const auto [first, second] = lib::make_tuple(three[in[t] % 3], 1.5f);
  CHECK(first == (t % 3 == 2 ? t + 1 : t % 3 + 2) && second == 1.5f);

  const unsigned n = in[t];
  CHECK(lib::popcount(n) == __popc(n) && lib::countl_zero(n) == __clz(n));
  CHECK(lib::countr_zero(n) == __ffs(n) - 1 && lib::rotr(n, 1) == (n >> 1 | n << 31));
  CHECK(lib::bit_ceil(n) >= n && lib::bit_ceil(n) < 2 * n && lib::bit_width(n) == 32 - __clz(n));
  CHECK(lib::byteswap(n) == n << 24 && lib::bit_cast<float>(n) == __uint_as_float(n));

  const float x = n;
  const lib::complex<float> z(3 * x, 4 * x), square = z * z;
  CHECK(lib::fabs(lib::abs(z) - 5 * x) < 1e-3f && square.real() == -7 * x * x);
  CHECK(lib::abs(square / z - z) < 1e-3f && lib::sqrt(x * x) == x);
  CHECK(lib::isinf(x * lib::numeric_limits<float>::infinity()) && !lib::isnan(x));
  CHECK(lib::fabs(lib::log(lib::exp(x / 8)) - x / 8) < 1e-5f && lib::fmax(x, 2.0f) >= 2);
}
