// RUN: --print-after=optimize
// FAIL(REFUSED): -DREFUSED
// FAIL(REFUSED): -DREFUSED --target=opencl

#ifndef REFUSED
// A guard on arithmetic needs no branch, and an address that is a pointer stays one.
// CHECK-LABEL: define
// CHECK-NOT: {{br |inttoptr|alloca}}
// CHECK: select
// CHECK-NOT: {{br |inttoptr}}
// CHECK: store i32 {{.*}}, ptr %0
__global__ void guarded(int *out, int x, int y) {
  asm("{ .reg .pred p; setp.lt.s32 p, %0, %2; @p add.s32 %0, %0, %2; st.global.s32 [%1], %0; }"
      : "+r"(x)
      : "l"(out), "r"(y));
}

// CHECK-LABEL: define
// CHECK: call i32 @__se_shuffle
// CHECK: call i32 @__se_ballot
// CHECK: call i32 @__se_barrier
// CHECK-NOT: llvm.nvvm
__global__ void builtins(int *out) {
  const int next = __nvvm_shfl_sync_down_i32(~0U, out[__nvvm_read_ptx_sreg_tid_x()], 1, 31);
  *out = __popc(__nvvm_vote_ballot_sync(~0U, next > 0));
  __nvvm_bar_sync(0);
  out[1] = __nvvm_mulhi_ui(next, 3) + __nvvm_f2i_rn(__nvvm_add_rz_f(next, 0.5f));
}
#else
// REFUSED-NOT: error
__device__ void unused() { asm("wgmma.fence;"); }
__global__ void all(int *x) {
  // REFUSED: Assembly.cu:[[@LINE+1]]: error: {{.*}} cannot run the PTX 'ldmatrix.sync.m8n8.x1.b16'
  asm volatile("ldmatrix.sync.m8n8.x1.b16 {%0}, [%1];" : "=r"(x[0]) : "l"(x));
  // REFUSED-NEXT: Assembly.cu:[[@LINE+1]]: {{.*}} 'add.fancy.s32': .fancy is not supported
  asm volatile("add.fancy.s32 %0, 1, 2;" : "=r"(x[1]));
  // REFUSED-NEXT: Assembly.cu:[[@LINE+1]]: {{.*}} 'add.s32': it has too few operands
  asm volatile("add.s32 %0, 1;" : "=r"(x[2]));
  // REFUSED-NEXT: Assembly.cu:[[@LINE+1]]: {{.*}} 'neg.s32': it has too many operands
  asm volatile("neg.s32 %0, 1, 2;" : "=r"(x[3]));
  // REFUSED-NEXT: Assembly.cu:[[@LINE+1]]: {{.*}} 'ld.s32': expected ']' before ';'
  asm volatile("ld.s32 %0, [%1;" : "=r"(x[4]) : "l"(x));
  // REFUSED-NEXT: Assembly.cu:[[@LINE+1]]: {{.*}} 'mov.u32': '%pm0' is no register
  asm volatile("mov.u32 %0, %pm0;" : "=r"(x[5]));
  // REFUSED-NEXT: Assembly.cu:[[@LINE+1]]: {{.*}} 'bra': its label is not in this asm statement
  asm volatile("here: bra there;");
  // REFUSED-NEXT: Assembly.cu:[[@LINE+1]]: {{.*}} 'bar.sync': only a barrier for the whole block
  asm volatile("bar.sync 1, 64;");
  // REFUSED-NEXT: Assembly.cu:[[@LINE+1]]: {{.*}} this inline PTX: a '}' has no '{'
  asm volatile("}");
}
// REFUSED-NEXT: status 4
#endif
