// The kernel that runs one step. SE_STEP calls it, with `block`, `parameters` and some of the
// slots.

using namespace streamexecutor::detail::steps;

/// The twin of the struct in Step.cpp.
struct StepArguments {
  u64 count;
  u64 span;
  u64 offsets[7];
  u64 parameters[6];
};

/// These two turn into whatever type the step takes.
struct AnyParameters {
  template <typename T> SE_DEVICE operator T() const { return fromBits<T>(words); }
  const u64 (&words)[6];
};
template <typename Byte> struct Slot {
  template <typename T> SE_DEVICE operator T *() const { return reinterpret_cast<T *>(address); }
  Byte *address;
};

#define SE_INPUT(k)                                                                                \
  Slot<const u8> { input##k + arguments.offsets[k] }
#define SE_OUTPUT(k)                                                                               \
  Slot<u8> { output##k + arguments.offsets[4 + k] }

extern "C" __global__ void SE_BOUNDS SE_NAME(StepArguments arguments, const u8 *input0,
                                             const u8 *input1, const u8 *input2, const u8 *input3,
                                             u8 *output0, u8 *output1, u8 *output2) {
  const u32 index = SE_IS_REVERSED ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const u64 begin = index * arguments.span;
  const Block block{begin, lesser(begin + arguments.span, arguments.count), index, gridDim.x,
                    threads == 1 ? 0 : threadIdx.x};
  const AnyParameters parameters{arguments.parameters};
  // It does not release the next kernel early, whose waiting blocks slow the larger steps.
  SE_AWAIT_EARLIER_WORK();
  SE_STEP;
}
