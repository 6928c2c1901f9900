// Kernels that scan, count, sort and select integers, in blocks of 256 threads. Their twins are in
// Integers.cl.

constexpr int blockSize = 256, warps = blockSize / 32;
constexpr unsigned fullMask = 0xffffffff;

__device__ int scanWarp(int value, int lane) {
#pragma unroll
  for (int offset = 1; offset < 32; offset *= 2) {
    const int earlier = __shfl_up_sync(fullMask, value, offset);
    if (lane >= offset)
      value += earlier;
  }
  return value;
}

// The inclusive prefix sums of each block's elements.
__global__ void scan(const int *__restrict__ in, int *__restrict__ out, int n) {
  __shared__ int totals[warps];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int value = scanWarp(i < n ? in[i] : 0, lane);
  if (lane == 31)
    totals[warp] = value;
  __syncthreads();
  if (warp == 0) {
    const int total = scanWarp(lane < warps ? totals[lane] : 0, lane);
    if (lane < warps)
      totals[lane] = total;
  }
  __syncthreads();
  if (warp > 0)
    value += totals[warp - 1];
  if (i < n)
    out[i] = value;
}

constexpr int binCount = 256;

// Adds the count of each byte to its bin.
__global__ void histogram(const unsigned char *__restrict__ in, unsigned *bins, int n) {
  __shared__ unsigned counts[binCount];
  for (int bin = threadIdx.x; bin < binCount; bin += blockDim.x)
    counts[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&counts[in[i]], 1u);
  __syncthreads();
  for (int bin = threadIdx.x; bin < binCount; bin += blockDim.x)
    atomicAdd(&bins[bin], counts[bin]);
}

// Sorts each run of 512 keys, with a thread for each pair.
__global__ void bitonicSort(const int *__restrict__ in, int *__restrict__ out) {
  __shared__ int keys[2 * blockSize];
  const unsigned t = threadIdx.x, first = blockIdx.x * 2 * blockSize;
  keys[t] = in[first + t];
  keys[t + blockSize] = in[first + t + blockSize];
  __syncthreads();
  for (unsigned size = 2; size <= 2 * blockSize; size <<= 1) {
    const bool ascending = (t & (size / 2)) == 0;
    for (unsigned stride = size / 2; stride > 0; stride >>= 1) {
      const unsigned low = 2 * t - (t & (stride - 1));
      const int a = keys[low], b = keys[low + stride];
      if ((a > b) == ascending) {
        keys[low] = b;
        keys[low + stride] = a;
      }
      __syncthreads();
    }
  }
  out[first + t] = keys[t];
  out[first + t + blockSize] = keys[t + blockSize];
}

// Moves each block's positive elements to the start of its part of `out`, in order, and counts
// them.
__global__ void compact(const int *__restrict__ in, int *__restrict__ out, int *__restrict__ counts,
                        int n) {
  __shared__ int warpCounts[warps];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int value = i < n ? in[i] : 0;
  const bool keep = value > 0;
  const unsigned votes = __ballot_sync(fullMask, keep);
  if (lane == 0)
    warpCounts[warp] = __popc(votes);
  __syncthreads();
  int place = __popc(votes & ((1u << lane) - 1));
  for (int earlier = 0; earlier < warp; ++earlier)
    place += warpCounts[earlier];
  if (keep)
    out[blockIdx.x * blockDim.x + place] = value;
  if (threadIdx.x == blockDim.x - 1)
    counts[blockIdx.x] = place + keep;
}
