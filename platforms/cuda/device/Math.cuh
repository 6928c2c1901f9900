// <math.h>. NVRTC itself has the functions.
#ifndef SE_MATH_H
#define SE_MATH_H

#define INFINITY (1.0f / 0.0f)
#define NAN (-(0.0f / 0.0f))
#define HUGE_VALF (1.0f / 0.0f)
#define HUGE_VAL (1.0 / 0.0)

#include <MathMacros.cuh>
#include <MathOverloads.cuh>

#endif
