#include "Vectors.h"

namespace streamexecutor::bench {
namespace {

Floats makeInput(Stream &stream, std::size_t count, float (*get)(std::size_t)) {
  std::vector<float> start(std::min(count, period));
  for (std::size_t i = 0; i < start.size(); ++i)
    start[i] = get(i);
  Floats array = getOrDie(Floats::empty(stream, count));
  stream.thenCopyH2D(start, array, start.size());
  for (std::size_t done = start.size(); done < count; done *= 2)
    stream.thenCopyD2D(array.slice(0, done), array.slice(done), std::min(done, count - done));
  return array;
}

} // namespace

Vectors::Vectors(const Device &device, std::size_t elements)
    : count(elements), times(count > (1 << 20) ? 4 : 200), stream(getOrDie(device.createStream())),
      a(makeInput(stream, count, getA)), b(makeInput(stream, count, getB)),
      c(getOrDie(Floats::zeros(stream, count))) {
  wait();
}

void Vectors::expectCombination(Comparison &comparison, float p, float q) {
  comparison.setOperations(times);
  comparison.setBytes(3.0 * sizeof(float) * static_cast<double>(count));
  comparison.prepare([this] {
    for (const std::size_t start : getCheckedStarts())
      stream.thenFill(c.slice(start, checkedCount), 0.0f);
    wait();
  });
  comparison.check([=, this] {
    for (std::size_t i : getCheckedStarts())
      for (const float value : getOrDie(c.slice(i, checkedCount).toHost())) {
        if (value != p * getA(i) + q * getB(i))
          return false;
        ++i;
      }
    return true;
  });
}

void Vectors::combine() {
  for (int i = 0; i < times; ++i) {
    c = Floats();
    c = 2.0f * a + 3.0f * b;
  }
  wait();
}

void Vectors::addUp() {
  for (int i = 0; i < times; ++i)
    total = getOrDie(sum(a));
}

void Vectors::expectSum(Comparison &comparison, double tolerance) {
  double expected = 0;
  for (std::size_t i = 0; i < std::min(count, period); ++i) {
    const std::size_t repeats = (count - i + period - 1) / period;
    expected += getA(i) * static_cast<double>(repeats);
  }
  comparison.setBytes(sizeof(float) * static_cast<double>(count));
  comparison.setOperations(times);
  comparison.prepare([this] { total = 0; });
  comparison.check([=, this] { return std::abs(total / expected - 1) <= tolerance; });
}

bool addOnVectors(const std::string &device, const std::string &name, std::size_t count,
                  std::function<void(Comparison &, Vectors &)> body) {
  return addComparison(device + "/" + name + "/" + std::to_string(count),
                       [=, body = std::move(body)](Comparison &comparison) {
                         const Expected<Device> found = PlatformManager::getDevice(device);
                         if (!found)
                           return comparison.skip(found.takeError().getMessage());
                         Vectors vectors(*found, count);
                         body(comparison, vectors);
                       });
}

} // namespace streamexecutor::bench
