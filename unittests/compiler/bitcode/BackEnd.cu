// RUN: --target=bitcode --print-after=final

// CHECK: target triple = "nvptx64-nvidia-cuda"
// CHECK: addrspace(3) global [32 x float]
// CHECK: define {{.*}}[[KERNEL:@__se_[0-9A-F_]+]](ptr {{.*}}%x)
// CHECK: @llvm.nvvm.read.ptx.sreg.tid.x()
// CHECK: @llvm.nvvm.shfl.sync.idx.i32(i32 -1,
// CHECK: @llvm.nvvm.barrier0()
// CHECK: @__assertfail(
// CHECK-NOT: declare {{.*}}@__se_
// CHECK: !{ptr [[KERNEL]], !"kernel", i32 1}
__global__ void all(float *x) {
  __shared__ float tile[32];
  tile[threadIdx.x] = __shfl_sync(~0U, x[threadIdx.x], 0);
  __syncthreads();
  assert(tile[1] > 0);
}
