/// \file
/// se::float3 and its family: plain structs with the size and alignment of CUDA's vector types, for
/// programs that include no vendor header. OpenCL C's `float3` has the layout of a `float4`.
///
/// The names are `char`, `uchar`, `short`, `ushort`, `int`, `uint`, `long`, `ulong`, `longlong`,
/// `ulonglong`, `float` and `double`, followed by 1 to 4. The fields are `x`, `y`, `z` and `w`.
#pragma once

#include <streamexecutor/detail/TypeInfo.h>

#include <cstdint>

namespace streamexecutor {

/// \cond
#define SE_DETAIL_VECTOR(Name, Scalar, alignment, ...)                                             \
  struct alignas(alignment) Name {                                                                 \
    Scalar __VA_ARGS__;                                                                            \
    bool operator==(const Name &) const = default;                                                 \
  };                                                                                               \
  template <> struct detail::Sequence<Name> {                                                      \
    using Element = Scalar;                                                                        \
    static constexpr TypeForm form = TypeForm::Vector;                                             \
  };

#define SE_DETAIL_VECTORS(name, Scalar)                                                            \
  SE_DETAIL_VECTOR(name##1, Scalar, sizeof(Scalar), x)                                             \
  SE_DETAIL_VECTOR(name##2, Scalar, 2 * sizeof(Scalar), x, y)                                      \
  SE_DETAIL_VECTOR(name##3, Scalar, sizeof(Scalar), x, y, z)                                       \
  SE_DETAIL_VECTOR(name##4, Scalar, sizeof(Scalar) == 8 ? 16 : 4 * sizeof(Scalar), x, y, z, w)

SE_DETAIL_VECTORS(char, signed char)
SE_DETAIL_VECTORS(uchar, unsigned char)
SE_DETAIL_VECTORS(short, short)
SE_DETAIL_VECTORS(ushort, unsigned short)
SE_DETAIL_VECTORS(int, int)
SE_DETAIL_VECTORS(uint, unsigned)
SE_DETAIL_VECTORS(long, std::int64_t)
SE_DETAIL_VECTORS(ulong, std::uint64_t)
SE_DETAIL_VECTORS(longlong, long long)
SE_DETAIL_VECTORS(ulonglong, unsigned long long)
SE_DETAIL_VECTORS(float, float)
SE_DETAIL_VECTORS(double, double)

#undef SE_DETAIL_VECTORS
#undef SE_DETAIL_VECTOR
/// \endcond

} // namespace streamexecutor
