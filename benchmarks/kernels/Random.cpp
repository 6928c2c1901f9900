#include "Random.h"

namespace streamexecutor::bench {

std::vector<float> Random::makeFloats(std::size_t count, float low, float high) {
  std::vector<float> values(count);
  for (float &value : values)
    value = low + static_cast<float>(next() * (high - low));
  return values;
}

std::vector<int> Random::makeInts(std::size_t count, int low, int high) {
  std::vector<int> values(count);
  for (int &value : values)
    value = low + static_cast<int>(next() * (high - low));
  return values;
}

// A linear congruential generator, of which only the high bits are good.
double Random::next() {
  state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<double>(state_ >> 40) / (1 << 24);
}

} // namespace streamexecutor::bench
