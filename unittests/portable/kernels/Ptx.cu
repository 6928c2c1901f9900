// Inline PTX in the forms that Instructions.txt cannot have.
typedef unsigned long long Long;

CHECKED(syntax) {
  BEGIN;
  int sum, constant;
  asm("{ // the sum of 1 to n\n"
      "  .reg .s32 r<2>; .reg.pred %%done; /* no */\n"
      "  mov.s32 r0, 0; mov.s32 r1, %1;\n"
      "$again%=: add.s32 r0, r0, r1;\n"
      "  { .reg .s32 r0; mov.s32 r0, -1; add.s32 r1, r1, r0; }\n"
      "  setp.eq.s32 %%done, r1, 0; @!%%done bra $again%=;\n"
      "  mov.s32 %0, r0;\n"
      "}"
      : "=r"(sum)
      : "r"(in[t]));
  CHECK(sum == (t + 1) * (t + 2) / 2);
  asm("mad.lo.s32 %0, %1, (1 << 4) + 010 * 0b11, WARP_SZ;" : "=r"(constant) : "n"(-2));
  CHECK(constant == -48);
  asm("" : "+r"(sum));
  asm("xor.b32 %0, %0, %1; xor.b32 %1, %0, %1; xor.b32 %0, %0, %1;" : "+r"(sum), "+r"(constant));
  CHECK(sum == -48 && constant == (t + 1) * (t + 2) / 2);
}

__device__ void addFirst(unsigned &a, unsigned b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
}
__device__ void addNext(unsigned &a, unsigned b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
}

CHECKED(stateBetweenStatements) {
  BEGIN;
  unsigned words[] = {~0U - 20, ~0U, 5};
  addFirst(words[0], in[t]);
#pragma unroll
  for (int i = 1; i < 3; ++i)
    addNext(words[i], 0);
  CHECK(words[1] == (t < 20 ? ~0U : 0) && words[2] == (t < 20 ? 5 : 6));

  int chosen;
  asm volatile("{ .reg .pred odd;");
  asm volatile("setp.ne.s32 odd, %0, 0;" : : "r"(in[t] % 2));
  asm volatile("selp.s32 %0, 7, 9, odd;" : "=r"(chosen));
  asm volatile("}");
  CHECK(chosen == (t % 2 ? 9 : 7));
}

CHECKED(loadsAndStores) {
  BEGIN;
  int a, b, c, d;
  asm("ld.global.nc.L1::no_allocate.L2::128B.v4.s32 {%0, %1, %2, %3}, [%4 + 16];"
      : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
      : "l"(in + t % 8 * 4));
  CHECK(a == t % 8 * 4 + 5 && b == a + 1 && c == a + 2 && d == a + 3);
  asm volatile("prefetch.global.L2 [%1]; ld.global.cg.s32 %0, [%1 + -4];"
               : "=r"(a)
               : "l"(in + t + 1));
  asm("{ .reg .b64 w; cvta.to.global.u64 w, %1; ldu.global.s32 %0, [w + %2]; }"
      : "=r"(b)
      : "l"(in), "n"(8));
  CHECK(a == t + 1 && b == 3);
  // The guard keeps the others from a null pointer.
  a = -1;
  asm("{ .reg .pred p; setp.ne.u64 p, %1, 0; @p ld.s32 %0, [%1]; }"
      : "+r"(a)
      : "l"(t % 3 ? nullptr : in + t));
  CHECK(a == (t % 3 ? -1 : t + 1));

  __shared__ __align__(8) int cells[128];
  asm volatile("st.v2.b32 [%0], {%1, 0x80f1}; st.volatile.u8 [%0 + 6], %1;"
               :
               : "l"(cells + 2 * t), "r"(t)
               : "memory");
  asm volatile("ld.s8 %0, [%2 + 4]; ld.volatile.u16 %1, [%2 + 4];"
               : "=r"(a), "=r"(b)
               : "l"(cells + 2 * t)
               : "memory");
  CHECK(a == -15 && b == 0x80f1 && cells[2 * t] == t && cells[2 * t + 1] >> 16 == t);
}

CHECKED(sharedAddresses) {
  BEGIN;
  __shared__ int first[64], second[64];
  const unsigned starts[] = {(unsigned)__cvta_generic_to_shared(first),
                             (unsigned)__cvta_generic_to_shared(second)};
  asm volatile("st.shared.s32 [%0], %1;" : : "r"(starts[0] + 4 * t), "r"(t) : "memory");
  asm volatile("{ .reg .b64 w; cvta.to.shared.u64 w, %0; st.shared.s32 [w], %1; }"
               :
               : "l"(second + t), "r"(-t)
               : "memory");
  asm volatile("bar.sync 0;" ::: "memory");
  int seen, isShared;
  asm volatile("ld.shared.s32 %0, [%1 + 4];" : "=r"(seen) : "r"(starts[in[t] % 2] + t / 2 * 4));
  CHECK(seen == (t % 2 ? t / 2 + 1 : -t / 2 - 1) && first[t] == t && second[t] == -t);
  asm("{ .reg .pred p; isspacep.shared p, %1; selp.s32 %0, 1, 0, p; }"
      : "=r"(isShared)
      : "l"(t % 2 ? first : in));
  CHECK(isShared == t % 2);
#if __CUDA_ARCH__ >= 800 || defined(__SE_HOST__) || defined(__OPENCL_VERSION__)
  __syncthreads();
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2; cp.async.wait_all;"
               :
               : "r"(starts[1] + 4 * t), "l"(in + t), "r"(t % 2 * 4)
               : "memory");
  CHECK(second[t] == (t % 2 ? t + 1 : 0));
#endif
}

CHECKED(atomics) {
  BEGIN;
  __shared__ unsigned cells[8];
  __shared__ float total;
  if (t < 8)
    cells[t] = total = 0;
  __syncthreads();
  unsigned ticket, old;
  asm volatile("atom.add.relaxed.cta.u32 %0, [%2], 1;"
               "red.max.s32 [%2 + 4], %3; red.release.gpu.or.b32 [%2 + 8], %3;"
               "red.inc.u32 [%2 + 12], 9; red.dec.u32 [%2 + 16], 9;"
               "atom.acq_rel.cas.b32 %1, [%2 + 20], 0, 7;"
               "red.add.noftz.f16x2 [%2 + 24], %4; fence.acq_rel.gpu; membar.cta;"
               : "=r"(ticket), "=r"(old)
               : "l"(cells), "r"(t - 2), "r"(0x40003c00)
               : "memory");
  asm volatile("red.shared.add.f32 [%0], 0f3F000000;"
               :
               : "r"((unsigned)__cvta_generic_to_shared(&total))
               : "memory");
  CHECK(__syncthreads_count(old == 0) == 1 && __syncthreads_count(ticket < 5) == 5);
  CHECK(cells[0] == count && cells[1] == count - 3 && cells[2] == ~0U && cells[3] == count % 10);
  CHECK(cells[4] == 10 - count % 10 && cells[5] == 7 && total == count * 0.5f);
  CHECK(cells[6] == (count == 33 ? 0x54205020 : 0x58005400));
}

CHECKED(waitForAFlag) {
  BEGIN;
  __shared__ int flag, message;
  if (t == 0)
    flag = 0;
  __syncthreads();
  if (t == count - 1) {
    message = in[40];
    asm volatile("st.release.cta.s32 [%0], 1;" : : "l"(&flag) : "memory");
  }
  for (int seen = 0; t < 2 && !seen;)
    asm volatile("nanosleep.u32 20; ld.acquire.cta.s32 %0, [%1];"
                 : "=r"(seen)
                 : "l"(&flag)
                 : "memory");
  CHECK(t >= 2 || message == 41);
}

__device__ void leaveIf(int condition) {
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; @p exit; }" : : "r"(condition) : "memory");
}

CHECKED(exitFromAFunction) {
  BEGIN;
  leaveIf(in[t] > 10);
  CHECK(t < 10);
  CHECK(__syncthreads_count(1) >= 10);
}

// nvcc does not need the percent sign doubled.
#define READ(name)                                                                                 \
  [] {                                                                                             \
    unsigned value;                                                                                \
    asm volatile("mov.u32 %0, %" #name ";" : "=r"(value));                                         \
    return value;                                                                                  \
  }()

CHECKED(specialRegisters) {
  BEGIN;
  CHECK(READ(tid.y) == threadIdx.y && READ(ntid.y) == blockDim.y && READ(nctaid.x) == gridDim.x);
  CHECK(READ(laneid) == lane && READ(smid) < READ(nsmid) && READ(warpid) < READ(nwarpid));
  unsigned active;
  asm volatile("activemask.b32 %0;" : "=r"(active));
  CHECK(active >> lane & 1 && (active & ~lanes) == 0);
}

__global__ void multiplyAdd(float *x) { x[0] = fmaf(x[0], x[1], x[0]); }

__global__ void measureShared(unsigned *size) { *size = READ(dynamic_smem_size); }

#define APPROXIMATES(instruction, exact)                                                           \
  asm(instruction " %0, %1;" : "=f"(y) : "f"(x));                                                  \
  CHECK(fabsf(y - (exact)) < 1e-5f * fmaxf(1, fabsf(y)))

CHECKED(approximations) {
  BEGIN;
  float x = in[t] / 21.0f, y;
  APPROXIMATES("rcp.approx.ftz.f32", 1 / x);
  APPROXIMATES("sqrt.approx.f32", sqrtf(x));
  APPROXIMATES("rsqrt.approx.f32.ftz", 1 / sqrtf(x));
  APPROXIMATES("sin.approx.f32", sinf(x));
  APPROXIMATES("cos.approx.f32", cosf(x));
  APPROXIMATES("lg2.approx.f32", log2f(x));
  APPROXIMATES("ex2.approx.f32", exp2f(x));
  asm("div.full.f32 %0, %1, 3.0; tanh.approx.f32 %0, %0;" : "=f"(y) : "f"(x));
  CHECK(fabsf(y - tanhf(x / 3)) < 1e-3f);
}
