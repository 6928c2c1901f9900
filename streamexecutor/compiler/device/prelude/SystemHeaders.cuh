// The prelude, and the headers that nvcc includes in every file.
#pragma once

#include <Prelude.cuh>

#include <ctype.h>
#include <cuda_runtime.h>
#include <time.h>

// From this, CUB and libcu++ tell which toolkit Clang is reading.
#define CUDA_VERSION CUDART_VERSION

#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>
