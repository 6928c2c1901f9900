// <cmath>: the functions that NVRTC has, in namespace std.
#ifndef SE_CMATH
#define SE_CMATH

#include <math.h>

// clang-format off
namespace std {
using ::abs; using ::isfinite; using ::isinf; using ::isnan; using ::signbit;
#define SE_MATH(name) using ::name; using ::name##f;
SE_MATH(acos) SE_MATH(acosh) SE_MATH(asin) SE_MATH(asinh) SE_MATH(atan) SE_MATH(atan2)
SE_MATH(atanh) SE_MATH(cbrt) SE_MATH(ceil) SE_MATH(copysign) SE_MATH(cos) SE_MATH(cosh)
SE_MATH(erf) SE_MATH(erfc) SE_MATH(exp) SE_MATH(exp2) SE_MATH(expm1) SE_MATH(fabs) SE_MATH(fdim)
SE_MATH(floor) SE_MATH(fma) SE_MATH(fmax) SE_MATH(fmin) SE_MATH(fmod) SE_MATH(frexp) SE_MATH(hypot)
SE_MATH(ilogb) SE_MATH(ldexp) SE_MATH(lgamma) SE_MATH(llrint) SE_MATH(llround) SE_MATH(log)
SE_MATH(log10) SE_MATH(log1p) SE_MATH(log2) SE_MATH(logb) SE_MATH(lrint) SE_MATH(lround)
SE_MATH(modf) SE_MATH(nearbyint) SE_MATH(nextafter) SE_MATH(pow) SE_MATH(remainder) SE_MATH(remquo)
SE_MATH(rint) SE_MATH(round) SE_MATH(scalbln) SE_MATH(scalbn) SE_MATH(sin) SE_MATH(sinh)
SE_MATH(sqrt) SE_MATH(tan) SE_MATH(tanh) SE_MATH(tgamma) SE_MATH(trunc)
#undef SE_MATH
} // namespace std
// clang-format on

#endif
