#include "Included.cuh"

// FAIL(HEADER): -DBREAK_HEADER
// HEADER: In file included from Errors.cu:1:
// HEADER: Included.cuh:9:1: error: unknown type name 'Unknown'
// HEADER: status 1

// FAIL(SOURCE): -DBREAK_SOURCE
// FAIL(NAMED): -DBREAK_SOURCE "--name=my kernels.cu"
#ifdef BREAK_SOURCE
// SOURCE: Errors.cu:[[@LINE+2]]:38: error: use of undeclared identifier 'typo'
// NAMED: my kernels.cu:[[@LINE+1]]:38: error:
__global__ void k(int *out) { *out = typo; }
#endif

// FAIL(LONG): -DLONG_DOUBLE
#ifdef LONG_DOUBLE
// LONG: Errors.cu:[[@LINE+1]]:{{[0-9]+}}: error: there is no long double
__global__ void k(double *x) { *x = (long double)*x * 3; }
#endif

// RUN(WARNS): -Wunused-variable
// WARNS: Errors.cu:[[@LINE+1]]:{{[0-9]+}}: warning: unused variable 'spare'
__global__ void warns() { int spare; }
