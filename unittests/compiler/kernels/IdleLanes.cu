// Each kernel is given `count` ints between two pages that fault, and adds 1 to each of them. A
// lane that has nothing to do would fault, or change an int, if it did what the others do.

__device__ int getRank() { return threadIdx.y * blockDim.x + threadIdx.x; }

// It is launched with exactly `count` threads.
__global__ void noThread(unsigned long long address, int count) { ++((int *)address)[getRank()]; }

__global__ void pastTheEnd(unsigned long long address, int count) {
  if (getRank() < count)
    ++((int *)address)[getRank()];
}

__global__ void beforeTheStart(unsigned long long address, int count) {
  const int i = count - 1 - getRank();
  if (i < 0)
    return;
  __syncthreads();
  ++((int *)address)[i];
}

__global__ void bytes(unsigned long long address, int count) {
  for (int i = getRank(); i < 4 * count; i += blockDim.x * blockDim.y)
    ((char *)address)[i] += i % 4 == 0;
}

// The last field ends the memory, though a run of whole structs would go on.
__global__ void strided(unsigned long long address, int count) {
  if (getRank() < (count + 1) / 2)
    ++((int *)address)[2 * getRank()];
  if (getRank() < count / 2)
    ++((int *)address)[2 * getRank() + 1];
}

__global__ void gathered(unsigned long long address, int count) {
  int *own = getRank() < count ? (int *)address + getRank() * 2 % count : nullptr;
  __syncthreads();
  if (own)
    ++*own;
}

__global__ void atomic(unsigned long long address, int count) {
  if (getRank() < count)
    atomicAdd((int *)address + getRank(), 1);
  // All lanes have one address here, but none comes.
  if (getRank() > 1000 + count)
    atomicAdd((int *)address + count, ((int *)address)[-1]);
}

__global__ void divides(unsigned long long address, int count) {
  const long long left = max(count - getRank(), 0);
  if (left != 0)
    ((int *)address)[getRank()] += (left * count + left - 1) / left / count;
}

// Shared and private memory may be read by idle lanes, but only near the arrays.
__global__ void wildIndex(unsigned long long address, int count) {
  __shared__ int shared[64];
  int own[64];
  const int i = getRank() < count ? getRank() : getRank() << 22;
  if (i < count)
    shared[i] = own[i] = ((int *)address)[i] + 1;
  __syncthreads();
  if (i < count)
    ((int *)address)[i] = (shared[i] + own[i]) / 2;
}
