// Five ways to add two vectors, each checked, and timed with events.
#include "vectors.kernels.h"

#include <streamexecutor/Array.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Array = se::DeviceArray<float>;

int main() {
  constexpr unsigned n = 100'000, repeats = 100;
  std::vector<float> a(n), b(n), c(n), expected(n);
  for (unsigned i = 0; i < n; ++i)
    expected[i] = (a[i] = i % 1000) + (b[i] = 0.5f * (i % 77 + 1));

  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  se::Stream stream = getOrDie(device.createStream());
  const se::Event start = getOrDie(device.createEvent()), end = getOrDie(device.createEvent());
  const auto k = getOrDie(kernels::vectors::load(device));
  const auto snippet =
      getOrDie(se::ElementwiseKernel<float *, const float *, const float *>::create(
          device, "float *c, const float *a, const float *b", "c[i] = a[i] + b[i]"));

  const auto allocate = [&] { return getOrDie(device.allocateDeviceMemory<float>(n)); };
  const auto memoryA = allocate(), memoryB = allocate(), memoryC = allocate();
  const Array x = getOrDie(Array::fromHost(stream, a)), y = getOrDie(Array::fromHost(stream, b));
  Array z;

  bool allRight = true;
  std::printf("%u floats on %s\n", n, device.getName().c_str());
  const auto show = [&](const char *name, const std::vector<float> *result, auto way) {
    c.assign(n, 0);
    z = getOrDie(Array::zeros(stream, n));
    way(); // The first run may compile.
    stream.thenRecordEvent(start);
    for (unsigned i = 0; i < repeats; ++i)
      way();
    dieIfError(stream.thenRecordEvent(end).blockHostUntilDone());
    const bool right = (result ? *result : getOrDie(z.toHost())) == expected;
    std::printf("  %-30s %9.2f us  %s\n", name,
                getOrDie(end.elapsedSince(start)).count() / 1e3 / repeats, right ? "ok" : "WRONG");
    allRight &= right;
  };

  show("kernel with explicit copies", &c, [&] {
    stream.thenCopyH2D(a, memoryA)
        .thenCopyH2D(b, memoryB)
        .thenLaunchFor(n, k.add, memoryC, memoryA, memoryB, n)
        .thenCopyD2H(memoryC, c);
  });
  show("kernel with in and out", &c,
       [&] { stream.thenLaunchFor(n, k.add, se::out(c), se::in(a), se::in(b), n); });
  show("array operators", nullptr, [&] { z = x + y; });
  show("elementwise snippet", nullptr, [&] { snippet(stream, z, x, y); });
  show("kernel on arrays", nullptr, [&] { stream.thenLaunchFor(n, k.add, z, x, y, n); });
  return allRight ? 0 : 1;
}
