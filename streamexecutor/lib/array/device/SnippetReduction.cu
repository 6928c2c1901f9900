// clang-format off
// A ReductionKernel's two passes. The library fills in the words between at-signs.
@PREAMBLE@
#define SE_THREADS @THREADS@
#define SE_RESULT @RESULT@

__device__ SE_RESULT se_combine(SE_RESULT a, SE_RESULT b) { return @COMBINE@; }

#if SE_THREADS > 1
// A struct whose fields have default values cannot be __shared__ itself.
struct alignas(SE_RESULT) SnippetStorage { unsigned char bytes[sizeof(SE_RESULT)]; };
#define SE_COMBINE_THREADS()                                                                       \
  __shared__ SnippetStorage se_storage[SE_THREADS];                                                \
  SE_RESULT *const se_totals = reinterpret_cast<SE_RESULT *>(se_storage);                          \
  se_totals[threadIdx.x] = se_total;                                                               \
  for (unsigned se_width = SE_THREADS / 2; se_width > 0; se_width /= 2) {                          \
    __syncthreads();                                                                               \
    if (threadIdx.x < se_width) {                                                                  \
      se_total = se_combine(se_total, se_totals[threadIdx.x + se_width]);                          \
      se_totals[threadIdx.x] = se_total;                                                           \
    }                                                                                              \
  }
#else
#define SE_COMBINE_THREADS()
#endif

// Sets the block's result from `se_value` at each `i`. Taking them in short runs keeps sums accurate.
#define SE_FOR_ELEMENTS(begin, end)                                                                \
  SE_RESULT se_total = se_neutral;                                                                 \
  for (unsigned long long i = begin + threadIdx.x; i < end;) {                                     \
    SE_RESULT se_run = se_neutral;                                                                 \
    for (int se_taken = 0; se_taken < 64 && i < end; ++se_taken, i += SE_THREADS) {
#define SE_END_ELEMENTS()                                                                          \
      se_run = se_combine(se_run, se_value);                                                       \
    }                                                                                              \
    se_total = se_combine(se_total, se_run);                                                       \
  }                                                                                                \
  SE_COMBINE_THREADS()                                                                             \
  if (threadIdx.x == 0)                                                                            \
    se_results[blockIdx.x] = se_total;

extern "C" __global__ void reduceElements(@PARAMETERS@, SnippetLayout se_layout,
                                          unsigned long long se_count, unsigned long long se_span,
                                          SE_RESULT *se_results, SE_RESULT se_neutral) {
  SE_RELEASE_LATER_WORK();
  SE_AWAIT_EARLIER_WORK();
  @SETUP@
  const unsigned long long se_begin = blockIdx.x * se_span;
  const unsigned long long se_end = se_count - se_begin < se_span ? se_count : se_begin + se_span;
  SE_FOR_ELEMENTS(se_begin, se_end)
    const SE_RESULT se_value = @BODY@;
  SE_END_ELEMENTS()
}

extern "C" __global__ void reducePartials(const SE_RESULT *se_partials, unsigned long long se_count,
                                          SE_RESULT *se_results, SE_RESULT se_neutral) {
  SE_RELEASE_LATER_WORK();
  SE_AWAIT_EARLIER_WORK();
  SE_FOR_ELEMENTS(0, se_count)
    const SE_RESULT se_value = se_partials[i];
  SE_END_ELEMENTS()
}
