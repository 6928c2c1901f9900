// <cmath>, <cstdint> and their kin, for a source that needs no more of them than the prelude has.
// The real ones take several times as long to compile as a typical kernel does.
#pragma once

namespace std {
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::intmax_t, ::intptr_t, ::ptrdiff_t, ::size_t;
using ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t, ::uintmax_t, ::uintptr_t;
using nullptr_t = decltype(nullptr);

using ::free, ::malloc, ::memcpy, ::memset, ::printf;

using ::abs, ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cbrt, ::ceil, ::copysign;
using ::cos, ::cosh, ::erf, ::erfc, ::exp, ::exp2, ::expm1, ::fabs, ::fdim, ::floor, ::fma, ::fmax;
using ::fmin, ::fmod, ::frexp, ::hypot, ::isfinite, ::isinf, ::isnan, ::ldexp, ::lgamma, ::log;
using ::ilogb, ::labs, ::llabs, ::llrint, ::llround, ::logb, ::lrint, ::lround, ::nan, ::nanf;
using ::log10, ::log1p, ::log2, ::modf, ::nearbyint, ::nextafter, ::pow, ::remainder, ::rint;
using ::remquo, ::scalbln, ::scalbn;
using ::round, ::signbit, ::sin, ::sinh, ::sqrt, ::tan, ::tanh, ::tgamma, ::trunc;

using ::acosf, ::asinf, ::atan2f, ::atanf, ::cbrtf, ::ceilf, ::copysignf, ::cosf, ::coshf, ::erfcf;
using ::erff, ::exp2f, ::expf, ::expm1f, ::fabsf, ::floorf, ::fmaf, ::fmaxf, ::fminf, ::fmodf;
using ::frexpf, ::hypotf, ::ldexpf, ::log10f, ::log1pf, ::log2f, ::logf, ::modff, ::powf, ::rintf;
using ::roundf, ::sinf, ::sinhf, ::sqrtf, ::tanf, ::tanhf, ::truncf;
} // namespace std
