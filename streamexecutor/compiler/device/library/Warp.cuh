// Operations among the 32 lanes of a warp. Each is a meeting of the lanes in its mask.
#pragma once

#include "Block.cuh"
#include "Math.cuh"

namespace __se {

template <class T> T shuffle(unsigned mask, T value, unsigned sourceLane, unsigned line) {
  Word words[(sizeof(T) + sizeof(Word) - 1) / sizeof(Word)] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (Word &word : words)
    word = shuffleWord(mask, word, sourceLane, line);
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}

// CUDA has no shuffle for an integer narrower than an int.
template <class T> T asShuffled(T);
int asShuffled(bool), asShuffled(char), asShuffled(signed char), asShuffled(unsigned char);
int asShuffled(short), asShuffled(unsigned short);
template <class T> using Shuffled = decltype(asShuffled(*(T *)nullptr));

// The lanes that took part.
inline unsigned meet(unsigned mask, unsigned line) { return ballot(mask, true, line); }

// Every lane gets the same result, with the operands in the order of their lanes.
template <class T, class Combine>
T reduceLanes(unsigned mask, T value, Combine combine, unsigned line) {
  unsigned lanes = meet(mask, line);
  if (lanes == ~0U) {
    for (unsigned bit = 1; bit < warpSize; bit *= 2)
      value = combine(shuffle(mask, value, getLane() & ~bit, line),
                      shuffle(mask, value, getLane() | bit, line));
    return value;
  }
  T total = shuffle(mask, value, __builtin_ctz(lanes), line);
  while ((lanes &= lanes - 1) != 0)
    total = combine(total, shuffle(mask, value, __builtin_ctz(lanes), line));
  return total;
}

} // namespace __se

inline void __syncwarp(unsigned mask = ~0U, __SE_LINE) { __se::meet(mask, line); }
inline unsigned __activemask(__SE_LINE) { return __se::getActiveLanes(line); }

inline unsigned __ballot_sync(unsigned mask, int predicate, __SE_LINE) {
  return __se::ballot(mask, predicate != 0, line);
}
inline int __any_sync(unsigned mask, int predicate, __SE_LINE) {
  return __ballot_sync(mask, predicate, line) != 0;
}
inline int __all_sync(unsigned mask, int predicate, __SE_LINE) {
  return __ballot_sync(mask, !predicate, line) == 0;
}
inline int __uni_sync(unsigned mask, int predicate, __SE_LINE) {
  const unsigned lanes = __ballot_sync(mask, predicate, line);
  return lanes == 0 || lanes == __se::meet(mask, line);
}

// `width` cuts the warp into segments. A lane whose source is outside its own keeps its value.
template <class T>
__se::Shuffled<T> __shfl_sync(unsigned mask, T value, int source, int width = 32, __SE_LINE) {
  return __se::shuffle(mask, value, (__se::getLane() & -width) | (source & (width - 1)), line);
}
template <class T>
__se::Shuffled<T> __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32,
                                 __SE_LINE) {
  const unsigned lane = __se::getLane();
  delta %= warpSize;
  return __se::shuffle(mask, value, lane % width >= delta ? lane - delta : lane, line);
}
template <class T>
__se::Shuffled<T> __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32,
                                   __SE_LINE) {
  const unsigned lane = __se::getLane();
  delta %= warpSize;
  return __se::shuffle(mask, value, lane % width + delta < width ? lane + delta : lane, line);
}
// This one may also read from earlier segments.
template <class T>
__se::Shuffled<T> __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32, __SE_LINE) {
  const unsigned lane = __se::getLane(), source = (lane ^ bits) % warpSize;
  return __se::shuffle(mask, value, source <= (lane | (width - 1)) ? source : lane, line);
}

template <class T> unsigned __match_any_sync(unsigned mask, T value, __SE_LINE) {
  static_assert(sizeof(T) <= 8, "a match takes a value of at most 8 bytes");
  uint64_t word = 0;
  __builtin_memcpy(&word, &value, sizeof(T));
  return __se::match(mask, word, line);
}
template <class T> unsigned __match_all_sync(unsigned mask, T value, int *same, __SE_LINE) {
  const unsigned lanes = __se::meet(mask, line);
  *same = __match_any_sync(mask, value, line) == lanes;
  return *same ? mask : 0;
}

#define __SE_REDUCE(T, name, combined)                                                             \
  __SE_YIELDING T __reduce_##name##_sync(unsigned mask, T value, __SE_LINE) {                      \
    return __se::reduceLanes(                                                                      \
        mask, value, [](T a, T b) -> T { return combined; }, line);                                \
  }
__SE_REDUCE(int, add, (unsigned)a + b)
__SE_REDUCE(int, min, min(a, b))
__SE_REDUCE(int, max, max(a, b))
__SE_REDUCE(unsigned, add, a + b)
__SE_REDUCE(unsigned, min, min(a, b))
__SE_REDUCE(unsigned, max, max(a, b))
__SE_REDUCE(unsigned, and, a &b)
__SE_REDUCE(unsigned, or, a | b)
__SE_REDUCE(unsigned, xor, a ^ b)

// The forms with no mask, which CUDA has dropped, are for the lanes that are here together. Sources
// often supply their own. The conversion to LaneNumber makes those the better match.
namespace __se {
struct LaneNumber {
  LaneNumber(int value) : value(value) {}
  int value;
};
} // namespace __se
#define __SE_OLD_SHUFFLE(name)                                                                     \
  template <class T>                                                                               \
  __se::Shuffled<T> name(T value, __se::LaneNumber lane, int width = 32, __SE_LINE) {              \
    return name##_sync(__activemask(line), value, lane.value, width, line);                        \
  }
#define __SE_OLD_VOTE(Result, name)                                                                \
  __SE_YIELDING Result name(int predicate, __SE_LINE) {                                            \
    return name##_sync(__activemask(line), predicate, line);                                       \
  }
__SE_OLD_SHUFFLE(__shfl)
__SE_OLD_SHUFFLE(__shfl_up)
__SE_OLD_SHUFFLE(__shfl_down)
__SE_OLD_SHUFFLE(__shfl_xor)
__SE_OLD_VOTE(int, __all)
__SE_OLD_VOTE(int, __any)
__SE_OLD_VOTE(unsigned, __ballot)
