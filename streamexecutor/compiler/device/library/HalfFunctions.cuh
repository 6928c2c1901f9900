// The functions and operators of a 16-bit float and its pair. It follows HalfTypes.cuh, and
// undefines the macros that both take.

// Each defines a function of single values, and one that applies it to both halves of pairs.
#define __SE_HALF_UNARY(single, paired, result)                                                    \
  inline __SE_ONE single(__SE_ONE a) { return __SE_MAKE(result); }                                 \
  inline __SE_TWO paired(__SE_TWO a) { return {single(a.x), single(a.y)}; }
#define __SE_HALF_BINARY(single, paired, result)                                                   \
  inline __SE_ONE single(__SE_ONE left, __SE_ONE right) {                                          \
    const unsigned short a = __SE_BITS(left), b = __SE_BITS(right);                                \
    return __SE_MAKE(result);                                                                      \
  }                                                                                                \
  inline __SE_TWO paired(__SE_TWO a, __SE_TWO b) { return {single(a.x, b.x), single(a.y, b.y)}; }
#define __SE_HALF_FMA(suffix, finish)                                                              \
  inline __SE_ONE __hfma##suffix(__SE_ONE a, __SE_ONE b, __SE_ONE c) {                             \
    return __SE_MAKE(finish(__SE_MATH::fma(__SE_BITS(a), __SE_BITS(b), __SE_BITS(c))));            \
  }                                                                                                \
  inline __SE_TWO __hfma2##suffix(__SE_TWO a, __SE_TWO b, __SE_TWO c) {                            \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                         \
  }

#define __SE_HALF_ARITHMETIC(name)                                                                 \
  __SE_HALF_BINARY(__h##name, __h##name##2, __SE_MATH::name(a, b))                                 \
  __SE_HALF_BINARY(__h##name##_rn, __h##name##2_rn, __SE_MATH::name(a, b))                         \
  __SE_HALF_BINARY(__h##name##_sat, __h##name##2_sat, __SE_MATH::saturate(__SE_MATH::name(a, b)))
__SE_HALF_ARITHMETIC(add)
__SE_HALF_ARITHMETIC(sub)
__SE_HALF_ARITHMETIC(mul)
__SE_HALF_BINARY(__hdiv, __h2div, __SE_MATH::div(a, b))
__SE_HALF_UNARY(__hneg, __hneg2, __SE_MATH::neg(__SE_BITS(a)))
__SE_HALF_UNARY(__habs, __habs2, __SE_MATH::abs(__SE_BITS(a)))
__SE_HALF_FMA(, )
__SE_HALF_FMA(_sat, __SE_MATH::saturate)
__SE_HALF_FMA(_relu, __SE_MATH::relu)
// a * b + c, for complex numbers.
inline __SE_TWO __hcmadd(__SE_TWO a, __SE_TWO b, __SE_TWO c) {
  return __hfma2({__hneg(a.y), a.y}, {b.y, b.x}, __hfma2({a.x, a.x}, b, c));
}

#define __SE_HALF_EXTREME(name, wantsLess)                                                         \
  __SE_HALF_BINARY(name, name##2, __SE_MATH::choose(a, b, wantsLess))                              \
  __SE_HALF_BINARY(name##_nan, name##2_nan,                                                        \
                   __SE_MATH::isUnordered(a, b) ? __se::halfNan                                    \
                                                : __SE_MATH::choose(a, b, wantsLess))
__SE_HALF_EXTREME(__hmin, true)
__SE_HALF_EXTREME(__hmax, false)

#define __SE_HALF_MATH(name, function)                                                             \
  __SE_HALF_UNARY(h##name, h2##name, __SE_MATH::narrow(function(__SE_WIDEN(a))))
// clang-format off
__SE_HALF_MATH(ceil, ceilf) __SE_HALF_MATH(floor, floorf) __SE_HALF_MATH(rint, rintf)
__SE_HALF_MATH(trunc, truncf) __SE_HALF_MATH(rcp, 1 /) __SE_HALF_MATH(sqrt, sqrtf)
__SE_HALF_MATH(rsqrt, rsqrtf) __SE_HALF_MATH(sin, sinf) __SE_HALF_MATH(cos, cosf)
__SE_HALF_MATH(exp, expf) __SE_HALF_MATH(exp2, exp2f) __SE_HALF_MATH(exp10, exp10f)
__SE_HALF_MATH(log, logf) __SE_HALF_MATH(log2, log2f) __SE_HALF_MATH(log10, log10f)
__SE_HALF_MATH(tanh, tanhf) __SE_HALF_MATH(tanh_approx, tanhf)

#define __SE_TRUTH(holds) __SE_MAKE((holds) ? __SE_MATH::one : 0)
inline bool __hisnan(__SE_ONE a) { return __SE_MATH::isNan(__SE_BITS(a)); }
// clang-format on
inline __SE_TWO __hisnan2(__SE_TWO a) {
  return {__SE_TRUTH(__hisnan(a.x)), __SE_TRUTH(__hisnan(a.y))};
}
inline int __hisinf(__SE_ONE a) {
  return (__SE_BITS(a) == __SE_MATH::infinity) - (__SE_BITS(a) == (__SE_MATH::infinity | 0x8000));
}

#define __SE_HALF_COMPARISON(name, relation, ifNan)                                                \
  inline bool __h##name(__SE_ONE left, __SE_ONE right) {                                           \
    const unsigned short a = __SE_BITS(left), b = __SE_BITS(right);                                \
    return __SE_MATH::isUnordered(a, b) ? ifNan : __SE_MATH::rank(a) relation __SE_MATH::rank(b);  \
  }                                                                                                \
  inline bool __hb##name##2(__SE_TWO a, __SE_TWO b) {                                              \
    return __h##name(a.x, b.x) & __h##name(a.y, b.y);                                              \
  }                                                                                                \
  inline __SE_TWO __h##name##2(__SE_TWO a, __SE_TWO b) {                                           \
    return {__SE_TRUTH(__h##name(a.x, b.x)), __SE_TRUTH(__h##name(a.y, b.y))};                     \
  }                                                                                                \
  inline unsigned __h##name##2_mask(__SE_TWO a, __SE_TWO b) {                                      \
    return (__h##name(a.x, b.x) ? 0xffff : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0);            \
  }
#define __SE_HALF_RELATION(name, relation)                                                         \
  __SE_HALF_COMPARISON(name, relation, false) __SE_HALF_COMPARISON(name##u, relation, true)
__SE_HALF_RELATION(eq, ==)
__SE_HALF_RELATION(ne, !=)
__SE_HALF_RELATION(lt, <)
__SE_HALF_RELATION(le, <=)
__SE_HALF_RELATION(gt, >)
__SE_HALF_RELATION(ge, >=)

inline __SE_ONE atomicAdd(__SE_ONE *address, __SE_ONE value) {
  return __SE_MAKE(__se::update((unsigned short *)address, [value](unsigned short old) {
    return __SE_MATH::add(old, __SE_BITS(value));
  }));
}
inline __SE_TWO atomicAdd(__SE_TWO *address, __SE_TWO value) {
  const unsigned found = __se::update((unsigned *)address, [value](unsigned old) {
    return __SE_MATH::add(old, __SE_BITS(value.x)) |
           (unsigned)__SE_MATH::add(old >> 16, __SE_BITS(value.y)) << 16;
  });
  return {__SE_MAKE(found), __SE_MAKE(found >> 16)};
}

// Elsewhere than under NVRTC, shuffles and cached loads and stores take any type already.
#ifdef __SE_HALF_MOVES
__SE_HALF_MOVES(__SE_ONE, unsigned short)
__SE_HALF_MOVES(__SE_TWO, unsigned)
#endif

#define __SE_HALF_OPERATOR(Type, sign, function)                                                   \
  inline Type operator sign(const Type &a, const Type &b) { return function(a, b); }               \
  inline Type &operator sign##=(Type &a, const Type &b) { return a = function(a, b); }
#define __SE_HALF_STEP(Type, sign, unit)                                                           \
  inline Type &operator sign##sign(Type &a) { return a sign## = unit; }                            \
  inline Type operator sign##sign(Type &a, int) {                                                  \
    const Type old = a;                                                                            \
    return sign##sign a, old;                                                                      \
  }
#define __SE_HALF_TEST(Type, relation, function)                                                   \
  inline bool operator relation(const Type &a, const Type &b) { return function(a, b); }
// A relation holds for pairs if it does for both halves. That goes for != too.
#define __SE_HALF_OPERATORS(Type, test, width, divide, unit)                                       \
  __SE_HALF_OPERATOR(Type, +, __hadd##width)                                                       \
  __SE_HALF_OPERATOR(Type, -, __hsub##width)                                                       \
  __SE_HALF_OPERATOR(Type, *, __hmul##width)                                                       \
  __SE_HALF_OPERATOR(Type, /, divide)                                                              \
  __SE_HALF_STEP(Type, +, unit)                                                                    \
  __SE_HALF_STEP(Type, -, unit)                                                                    \
  __SE_HALF_TEST(Type, ==, test##eq##width)                                                        \
  __SE_HALF_TEST(Type, !=, test##neu##width)                                                       \
  __SE_HALF_TEST(Type, <, test##lt##width)                                                         \
  __SE_HALF_TEST(Type, <=, test##le##width)                                                        \
  __SE_HALF_TEST(Type, >, test##gt##width)                                                         \
  __SE_HALF_TEST(Type, >=, test##ge##width)                                                        \
  inline Type operator+(const Type &a) { return a; }                                               \
  inline Type operator-(const Type &a) { return __hneg##width(a); }
#ifndef __SE_NO_OPERATORS
__SE_HALF_OPERATORS(__SE_ONE, __h, , __hdiv, __SE_TRUTH(true))
#endif
#ifndef __SE_NO_PAIR_OPERATORS
__SE_HALF_OPERATORS(__SE_TWO, __hb, 2, __h2div, __SE_TWO(__SE_TRUTH(true), __SE_TRUTH(true)))
#endif

#undef __SE_ONE
#undef __SE_TWO
#undef __SE_NAME
#undef __SE_RAW
#undef __SE_RAW2
#undef __SE_MATH
#undef __SE_OTHER
#undef __SE_NO_CONVERSIONS
#undef __SE_NO_OPERATORS
#undef __SE_NO_PAIR_OPERATORS
