// Threads that depend on one another with no barrier. Each kernel is for blocks of 64 threads, and
// gives each thread's result.

__device__ void give(int *out, int result) { out[blockIdx.x * 64 + threadIdx.x] = result; }

__device__ int sumInStep(volatile int *values, int width) {
  const int lane = threadIdx.x % 32;
  values += threadIdx.x - lane;
  values[lane] = 1;
  __syncthreads();
  for (int half = width / 2; half != 0; half /= 2)
    if (lane < half)
      values[lane] += values[lane + half];
  __syncthreads();
  return values[0];
}

__global__ void stepsInALoop(int *out) {
  __shared__ int values[64];
  give(out, sumInStep(values, blockDim.x / 2));
}

__global__ void stepsInARow(int *out) {
  __shared__ volatile int values[64];
  const int t = threadIdx.x;
  values[t] = 1;
  __syncthreads();
  if (t < 32) {
    values[t] += values[t + 32];
    values[t] += values[t + 16];
    values[t] += values[t + 8];
    values[t] += values[t + 4];
    values[t] += values[t + 2];
    values[t] += values[t + 1];
  }
  __syncthreads();
  give(out, values[0]);
}

__global__ void ownElements(int *out) {
  __shared__ volatile int values[128];
  const int t = threadIdx.x;
  values[t] = 1;
  values[t + 64] = 2;
  values[t] += values[t + 64];
  give(out, values[t]);
}

// The threads add their amounts one at a time.
template <class Lock, class Unlock> __device__ int addLocked(int amount, Lock lock, Unlock unlock) {
  __shared__ int state[2];
  __shared__ volatile int total;
  if (threadIdx.x == 0)
    state[0] = state[1] = total = 0;
  __syncthreads();
  lock(state);
  __threadfence_block();
  total = total + amount;
  __threadfence_block();
  unlock(state);
  __syncthreads();
  return total;
}

__device__ void acquire(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0)
    __nanosleep(20);
}
__device__ void release(int *lock) { atomicExch(lock, 0); }

__global__ void spinLock(int *out) { give(out, addLocked(1, acquire, release)); }

__global__ void ticketLock(int *out) {
  const auto lock = [](int *state) {
    const int ticket = atomicAdd(state, 1);
    while (((volatile int *)state)[1] != ticket) {
    }
  };
  give(out, addLocked(1, lock, [](int *state) { atomicAdd(state + 1, 1); }));
}

// With more than two takers, those that are backing out could keep the count above zero for ever.
__global__ void semaphore(int *out) {
  __shared__ int holders;
  __shared__ volatile int total;
  holders = total = 0;
  __syncthreads();
  if (threadIdx.x < 2) {
    while (atomicAdd(&holders, 1) != 0)
      atomicSub(&holders, 1);
    total = total + 1;
    __threadfence_block();
    atomicSub(&holders, 1);
  }
  __syncthreads();
  give(out, total);
}

__global__ void stepsAndALock(int *out) {
  __shared__ int values[64];
  give(out, addLocked(sumInStep(values, blockDim.x / 2), acquire, release));
}

// Each thread waits for the next, so the last must run first.
__global__ void chain(int *out) {
  __shared__ volatile int counts[65];
  counts[threadIdx.x] = 0;
  counts[64] = 1;
  __syncthreads();
  while (counts[threadIdx.x + 1] == 0) {
  }
  counts[threadIdx.x] = counts[threadIdx.x + 1] + 1;
  give(out, counts[threadIdx.x] + threadIdx.x);
}

__global__ void flagAndFence(int *out) {
  __shared__ int flag;
  flag = 0;
  __syncthreads();
  if (threadIdx.x == 63)
    atomicExch(&flag, 7);
  if (threadIdx.x < 32)
    while (flag == 0)
      __threadfence_block();
  give(out, threadIdx.x < 32 ? flag : 7);
}

__global__ void manyFlags(int *out) {
  __shared__ volatile int flags[64];
  flags[threadIdx.x] = 0;
  __syncthreads();
  flags[threadIdx.x] = 1;
  int count = 0;
  while (count < blockDim.x) {
    count = 0;
    for (int i = 0; i < blockDim.x; ++i)
      count += flags[i];
  }
  give(out, count);
}

__device__ int broadcast(int value) { return __shfl_sync(~0U, value, 0); }

__global__ void setByOneLane(int *out) {
  __shared__ int counts[2];
  const int warp = threadIdx.x / 32;
  if (threadIdx.x < 2)
    counts[threadIdx.x] = 5;
  __syncthreads();
  int first;
  if (threadIdx.x % 32 == 0)
    first = atomicAdd(&counts[warp], 2);
  first = broadcast(first);
  __syncthreads();
  give(out, first + counts[warp]);
}

__global__ void tableOfTiles(int *out) {
  __shared__ int front[64], back[64];
  int *tiles[] = {front, back};
  front[threadIdx.x] = 3;
  back[threadIdx.x] = 4;
  __syncthreads();
  give(out, tiles[threadIdx.x % 2][0] + tiles[1 - threadIdx.x % 2][63]);
}

__global__ void lockFromMemory(int *out) {
  __shared__ int locks[2], choices[64];
  __shared__ volatile int counts[2];
  locks[threadIdx.x % 2] = counts[threadIdx.x % 2] = 0;
  choices[threadIdx.x] = threadIdx.x % 2;
  __syncthreads();
  while (atomicExch(&locks[choices[threadIdx.x]], 1) != 0) {
  }
  counts[threadIdx.x % 2] = counts[threadIdx.x % 2] + 1;
  __threadfence_block();
  atomicExch(&locks[choices[threadIdx.x]], 0);
  __syncthreads();
  give(out, counts[0]);
}

__device__ int giveWithNoReturn(int *out, int value) { give(out, value); }

__global__ void lacksAReturn(int *out) { giveWithNoReturn(out, 3); }
