// What the library's own <cuda_fp16.h> needs and NVRTC lacks. It serves where NVRTC is installed
// without the toolkit's headers.
#pragma once

namespace __se {
template <class Bits, class Change> Bits update(Bits *address, Change change) {
  for (Bits old = *(volatile Bits *)address;;) {
    const Bits seen = atomicCAS(address, old, change(old));
    if (seen == old)
      return old;
    old = seen;
  }
}
} // namespace __se

// NVRTC has these functions for integers only, so they get the bits of a Type.
#define __SE_HALF_SHUFFLE(Type, Bits, name, Lane)                                                  \
  inline Type name(unsigned mask, Type value, Lane lane, int width = 32) {                         \
    *(Bits *)&value = name(mask, (unsigned)*(Bits *)&value, lane, width);                          \
    return value;                                                                                  \
  }
#define __SE_HALF_LOAD(Type, Bits, name)                                                           \
  inline Type name(const Type *address) {                                                          \
    const Bits bits = name((const Bits *)address);                                                 \
    return *(const Type *)&bits;                                                                   \
  }
#define __SE_HALF_STORE(Type, Bits, name)                                                          \
  inline void name(Type *address, Type value) { name((Bits *)address, *(Bits *)&value); }
#define __SE_HALF_MOVES(Type, Bits)                                                                \
  __SE_HALF_SHUFFLE(Type, Bits, __shfl_sync, int)                                                  \
  __SE_HALF_SHUFFLE(Type, Bits, __shfl_xor_sync, int)                                              \
  __SE_HALF_SHUFFLE(Type, Bits, __shfl_up_sync, unsigned)                                          \
  __SE_HALF_SHUFFLE(Type, Bits, __shfl_down_sync, unsigned)                                        \
  __SE_HALF_LOAD(Type, Bits, __ldg)                                                                \
  __SE_HALF_LOAD(Type, Bits, __ldca)                                                               \
  __SE_HALF_LOAD(Type, Bits, __ldcg)                                                               \
  __SE_HALF_LOAD(Type, Bits, __ldcs)                                                               \
  __SE_HALF_LOAD(Type, Bits, __ldcv)                                                               \
  __SE_HALF_LOAD(Type, Bits, __ldlu)                                                               \
  __SE_HALF_STORE(Type, Bits, __stwb)                                                              \
  __SE_HALF_STORE(Type, Bits, __stcg)                                                              \
  __SE_HALF_STORE(Type, Bits, __stcs)                                                              \
  __SE_HALF_STORE(Type, Bits, __stwt)
