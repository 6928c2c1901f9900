// RUN: --target=opencl --print-after=final
// RUN(FLOATS): --target=opencl --print-after=final --no-doubles

// CHECK: printf("%ld %lu %5.2lf %4d %d %s %% \044\077\042\n", (long){{.*}}, "text");
// FLOATS: printf("%ld %lu %5.2f %4d
__global__ void prints(long long a, size_t b, float c, int d) {
  printf("%lld %zu %5.2f %*d %hhd %s %% $?\"\n", a, b, c, 4, d, d, "text");
}
