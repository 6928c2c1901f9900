// clang-format off
// An ElementwiseKernel. The library fills in the words between at-signs.
@PREAMBLE@
extern "C" __global__ void elementwise(@PARAMETERS@, SnippetLayout se_layout,
                                       unsigned long long se_count) {
  SE_RELEASE_LATER_WORK();
  SE_AWAIT_EARLIER_WORK();
  @SETUP@
  const unsigned long long i = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < se_count) {
    do { // So that `continue` ends this element.
      @BODY@;
    } while (false);
  }
}
