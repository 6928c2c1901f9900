#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

namespace streamexecutor::random {

/// SplitMix64, with choices that do not depend on the standard library.
///
/// C++ does not order a call's arguments or an operator's operands, so two draws may share an
/// expression only as elements of one braced list.
class Random {
public:
  explicit Random(std::uint64_t seed) : state_(seed) { state_ = next(); }

  std::uint64_t next() {
    std::uint64_t value = state_ += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
  }
  unsigned below(std::uint64_t limit) { return next() % limit; }
  /// Both ends are included.
  unsigned between(unsigned low, unsigned high) { return low + below(high - low + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <typename T> T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <typename T> T pick(const std::vector<T> &choices) {
    return choices[below(choices.size())];
  }
  /// An index, as likely as its weight. One weight must be positive.
  std::size_t pickWeighted(std::span<const unsigned> weights) {
    unsigned total = 0;
    for (const unsigned weight : weights)
      total += weight;
    std::size_t index = 0;
    for (unsigned rest = below(total); rest >= weights[index]; ++index)
      rest -= weights[index];
    return index;
  }

private:
  std::uint64_t state_;
};

} // namespace streamexecutor::random
