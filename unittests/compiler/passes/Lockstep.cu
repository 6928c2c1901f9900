// RUN: --print-after=optimize

// CHECK-LABEL: define {{.*}}%shared)
// CHECK: call void @__se_step()
// CHECK: load volatile
// CHECK: call void @__se_step()
// CHECK: store volatile
__global__ void steps(volatile int *shared) { shared[threadIdx.x] = shared[threadIdx.x + 1]; }

// CHECK-LABEL: define {{.*}}%own)
// CHECK-NOT: @__se_step
// CHECK: {{^}}}
__global__ void local(int *own) {
  volatile int kept = *own;
  *own = kept;
}

// CHECK-LABEL: define {{.*}}%lock)
// CHECK: call void @__se_yield()
__global__ void locks(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
}

// CHECK-LABEL: define {{.*}}%flag)
// CHECK: call void @__se_yield()
__global__ void polls(volatile int *flag) {
  while (*flag == 0) {
  }
}

// CHECK-LABEL: define {{.*}}%product)
// CHECK-NOT: @__se_yield
// CHECK: {{^}}}
__global__ void retries(int *product) {
  for (int old = *product, seen; (seen = atomicCAS(product, old, 3 * old)) != old;)
    old = seen;
}

// CHECK-LABEL: define {{.*}}%counter)
// CHECK-NOT: @__se_yield
// CHECK: {{^}}}
__global__ void takesWork(int *counter) {
  for (int item; (item = atomicAdd(counter, 1)) < 100;)
    counter[1 + item] = item;
}

// CHECK-LABEL: define {{.*}}%changed)
// CHECK-NOT: @__se_yield
// CHECK: {{^}}}
__global__ void hasBarrier(volatile int *changed) {
  while (*changed)
    __syncthreads();
}

// It reads a new place in each turn, so it waits for nothing.
// CHECK-LABEL: define {{.*}}%items)
// CHECK-NOT: @__se_yield
// CHECK: {{^}}}
__global__ void searches(volatile int *items) {
  while (*items != 0)
    ++items;
}
