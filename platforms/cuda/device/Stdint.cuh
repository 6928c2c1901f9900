// <stdint.h> and <cstdint>. The types are those of <cuda/std/cstdint>, which declares them again.
#ifndef SE_STDINT_H
#define SE_STDINT_H

#include <limits.h>

#define SE_INTEGERS(bits, type)                                                                    \
  typedef signed type int##bits##_t, int_least##bits##_t, int_fast##bits##_t;                      \
  typedef unsigned type uint##bits##_t, uint_least##bits##_t, uint_fast##bits##_t;                 \
  namespace std {                                                                                  \
  using ::int##bits##_t;                                                                           \
  using ::int_least##bits##_t;                                                                     \
  using ::int_fast##bits##_t;                                                                      \
  using ::uint##bits##_t;                                                                          \
  using ::uint_least##bits##_t;                                                                    \
  using ::uint_fast##bits##_t;                                                                     \
  }
SE_INTEGERS(8, char)
SE_INTEGERS(16, short)
SE_INTEGERS(32, int)
SE_INTEGERS(64, long long)
#undef SE_INTEGERS

typedef int64_t intptr_t, intmax_t;
typedef uint64_t uintptr_t, uintmax_t;
namespace std {
using ::intmax_t;
using ::intptr_t;
using ::uintmax_t;
using ::uintptr_t;
} // namespace std

#define INT8_MIN SCHAR_MIN
#define INT16_MIN SHRT_MIN
#define INT32_MIN INT_MIN
#define INT64_MIN LLONG_MIN
#define INT8_MAX SCHAR_MAX
#define INT16_MAX SHRT_MAX
#define INT32_MAX INT_MAX
#define INT64_MAX LLONG_MAX
#define UINT8_MAX UCHAR_MAX
#define UINT16_MAX USHRT_MAX
#define UINT32_MAX UINT_MAX
#define UINT64_MAX ULLONG_MAX
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX

#define INT8_C(value) value
#define INT16_C(value) value
#define INT32_C(value) value
#define INT64_C(value) value##LL
#define UINT8_C(value) value
#define UINT16_C(value) value
#define UINT32_C(value) value##U
#define UINT64_C(value) value##ULL

#endif
