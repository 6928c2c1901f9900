// Operations on the two halves or the four bytes of a word, and the three-way minima and maxima.
#pragma once

#include "Math.cuh"

namespace __se {

template <class Part> int getPart(unsigned word, unsigned i) {
  return (Part)(word >> 8 * sizeof(Part) * i);
}
template <class Part> int clampTo(int x) {
  constexpr int count = 1 << 8 * sizeof(Part), lowest = Part(-1) < 0 ? -count / 2 : 0;
  return min(max(x, lowest), lowest + count - 1);
}

} // namespace __se

// In each `result`, a and b are the operands' parts as ints, and Part is their type.
#define __SE_PARTS(name, T, parameters, first, second, ...)                                        \
  __SE_YIELDING unsigned name parameters {                                                         \
    using Part = T;                                                                                \
    unsigned word = 0;                                                                             \
    __SE_UNROLL                                                                                    \
    for (unsigned i = 0; i < 4 / sizeof(Part); ++i) {                                              \
      const int a = __se::getPart<Part>(first, i), b = __se::getPart<Part>(second, i);             \
      word += __VA_ARGS__;                                                                         \
    }                                                                                              \
    return word;                                                                                   \
  }
#define __SE_PLACED(result) ((result) & ((1U << 8 * sizeof(Part)) - 1)) << 8 * sizeof(Part) * i
#define __SE_WIDTHS(name, sign, ...)                                                               \
  __SE_PARTS(__v##name##2, sign short, __VA_ARGS__) __SE_PARTS(__v##name##4, sign char, __VA_ARGS__)
#define __SE_OF_ONE(name, result) __SE_WIDTHS(name, signed, (unsigned x), 0, x, __SE_PLACED(result))
#define __SE_OF_TWO(name, sign, result)                                                            \
  __SE_WIDTHS(name, sign, (unsigned x, unsigned y), x, y, __SE_PLACED(result))
#define __SE_BOTH_SIGNS(name, result)                                                              \
  __SE_OF_TWO(name##s, signed, result) __SE_OF_TWO(name##u, unsigned, result)
#define __SE_ORDER(name, test) __SE_BOTH_SIGNS(cmp##name, -(test)) __SE_BOTH_SIGNS(set##name, test)

// clang-format off
__SE_OF_ONE(abs, abs(a - b))        __SE_OF_ONE(absss, __se::clampTo<Part>(abs(a - b)))
__SE_OF_ONE(neg, a - b)             __SE_OF_ONE(negss, __se::clampTo<Part>(a - b))
__SE_OF_TWO(add, signed, a + b)     __SE_OF_TWO(sub, signed, a - b)
__SE_OF_TWO(addss, signed, __se::clampTo<Part>(a + b))
__SE_OF_TWO(subss, signed, __se::clampTo<Part>(a - b))
__SE_OF_TWO(addus, unsigned, __se::clampTo<Part>(a + b))
__SE_OF_TWO(subus, unsigned, __se::clampTo<Part>(a - b))
__SE_OF_TWO(haddu, unsigned, (a + b) >> 1)
__SE_BOTH_SIGNS(avg, (a + b + (a + b >= 0)) >> 1)
__SE_BOTH_SIGNS(absdiff, abs(a - b))
__SE_BOTH_SIGNS(min, min(a, b))     __SE_BOTH_SIGNS(max, max(a, b))
__SE_OF_TWO(cmpeq, signed, -(a == b))  __SE_OF_TWO(seteq, signed, a == b)
__SE_OF_TWO(cmpne, signed, -(a != b))  __SE_OF_TWO(setne, signed, a != b)
__SE_ORDER(lt, a < b)  __SE_ORDER(le, a <= b)  __SE_ORDER(gt, a > b)  __SE_ORDER(ge, a >= b)
__SE_WIDTHS(sads, signed, (unsigned x, unsigned y), x, y, abs(a - b))
__SE_WIDTHS(sadu, unsigned, (unsigned x, unsigned y), x, y, abs(a - b))
// clang-format on

// `pick` is min or max, and `holds` is true where it picks the first operand.
#define __SE_THREE_WAY(name, suffix, T, pick, sum)                                                 \
  __SE_YIELDING T __vi##name##3_##suffix(T a, T b, T c) { return pick(pick(a, b), c); }            \
  __SE_YIELDING T __viadd##name##_##suffix(T a, T b, T c) { return pick((T)sum, c); }
#define __SE_AT_LEAST_ZERO(name, suffix, T, pick, larger)                                          \
  __SE_YIELDING T __vi##name##_##suffix##_relu(T a, T b) { return larger(pick(a, b), 0); }         \
  __SE_YIELDING T __vi##name##3_##suffix##_relu(T a, T b, T c) {                                   \
    return larger(__vi##name##3_##suffix(a, b, c), 0);                                             \
  }                                                                                                \
  __SE_YIELDING T __viadd##name##_##suffix##_relu(T a, T b, T c) {                                 \
    return larger(__viadd##name##_##suffix(a, b, c), 0);                                           \
  }
#define __SE_TELLING(name, s, T, Half, holds)                                                      \
  __SE_YIELDING T __vib##name##_##s##32(T a, T b, bool *isFirst) {                                 \
    return *isFirst = a holds b, name(a, b);                                                       \
  }                                                                                                \
  __SE_YIELDING unsigned __vib##name##_##s##16x2(unsigned a, unsigned b, bool *high, bool *low) {  \
    *high = (Half)(a >> 16) holds(Half)(b >> 16), *low = (Half)a holds(Half) b;                    \
    return __v##name##s##2(a, b);                                                                  \
  }
#define __SE_EXTREME_FORMS(name, holds)                                                            \
  __SE_THREE_WAY(name, s32, int, name, ((unsigned)a + b))                                          \
  __SE_THREE_WAY(name, u32, unsigned, name, (a + b))                                               \
  __SE_THREE_WAY(name, s16x2, unsigned, __v##name##s2, __vadd2(a, b))                              \
  __SE_THREE_WAY(name, u16x2, unsigned, __v##name##u2, __vadd2(a, b))                              \
  __SE_AT_LEAST_ZERO(name, s32, int, name, max)                                                    \
  __SE_AT_LEAST_ZERO(name, s16x2, unsigned, __v##name##s2, __vmaxs2)                               \
  __SE_TELLING(name, s, int, short, holds)                                                         \
  __SE_TELLING(name, u, unsigned, unsigned short, holds)
                                                __SE_EXTREME_FORMS(min, <=) __SE_EXTREME_FORMS(max,
                                                                                               >=)

// Dot products, added to `sum`. __dp2a takes the low or the high two of b's bytes.
#define __SE_DOT_PRODUCTS(T, Bytes, Halves)                                                        \
  __SE_YIELDING T __dp4a(Bytes a, Bytes b, T sum) {                                                \
    return (unsigned)sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                          \
  }                                                                                                \
  __SE_YIELDING T __dp2a_lo(Halves a, Bytes b, T sum) {                                            \
    return (unsigned)sum + a.x * b.x + a.y * b.y;                                                  \
  }                                                                                                \
  __SE_YIELDING T __dp2a_hi(Halves a, Bytes b, T sum) {                                            \
    return (unsigned)sum + a.x * b.z + a.y * b.w;                                                  \
  }                                                                                                \
  __SE_YIELDING T __dp4a(T a, T b, T sum) {                                                        \
    return __dp4a(__SE_BYTES(Bytes, a), __SE_BYTES(Bytes, b), sum);                                \
  }                                                                                                \
  __SE_YIELDING T __dp2a_lo(T a, T b, T sum) {                                                     \
    return __dp2a_lo(make_##Halves(a, a >> 16), __SE_BYTES(Bytes, b), sum);                        \
  }                                                                                                \
  __SE_YIELDING T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); }
#define __SE_BYTES(Bytes, x) make_##Bytes(x, x >> 8, x >> 16, x >> 24)
                                                    __SE_DOT_PRODUCTS(int, char4, short2)
                                                        __SE_DOT_PRODUCTS(unsigned, uchar4, ushort2)
