// <mma.h>, with names alone. So only a kernel that uses tensor cores is refused, and not every file
// that mentions them.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace nvcuda::wmma {
struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}
template <class Use, int M, int N, int K, class T, class Layout = void> class fragment;
} // namespace nvcuda::wmma
