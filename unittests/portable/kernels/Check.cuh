// For kernels that check themselves. Each thread leaves 1 if all its checks hold, and otherwise the
// line of the first that does not. `in[i]` is i + 1, which the compiler does not know.
#define CHECKED(name) __global__ void name(int *out, const int *in)
#define BEGIN                                                                                      \
  const int t = threadIdx.x + blockDim.x * threadIdx.y, count = blockDim.x * blockDim.y;           \
  const int lane = t % 32, warp = t / 32;                                                          \
  const unsigned lanes = count - warp * 32 >= 32 ? ~0U : (1U << count % 32) - 1;                   \
  int &outcome = out[blockIdx.x * count + t];                                                      \
  outcome = 1
#define CHECK(...) (outcome = outcome == 1 && !(__VA_ARGS__) ? __LINE__ : outcome)
