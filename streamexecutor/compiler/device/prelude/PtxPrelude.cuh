// Comes before source that se-compile turns into PTX. Clang's wrapper reads the toolkit's own
// declarations, so this has only what that lacks.
#pragma once
#pragma GCC system_header

#include <__clang_cuda_runtime_wrapper.h>

// As NVRTC's prelude has them.
#include <float.h>
#include <stdint.h>
#define SE_GLOBAL
#define SE_FUNCTION_TYPE(Name, Result, ...) typedef Result (*Name)(__VA_ARGS__)
#define SE_CALL(Name, function, ...) ((function)(__VA_ARGS__))

// What nvcc includes in every file.
#include <ctype.h>
#include <stdio.h>
#include <time.h>

#include <initializer_list>
#include <limits>
#include <new>
#include <utility>

// Clang would ignore this one, and make a host variable.
#undef __managed__
#define __managed__ __device__
