/// \file
/// Arrays to and from NumPy, PyTorch, CuPy and JAX, with no copy. It needs `<dlpack/dlpack.h>`, and
/// has the versioned tensor where that header does.
///
/// It works on CUDA devices, and on those whose memory the CPU can address. An element is a bool,
/// an integer, a float, a double, a half or a bfloat16.
#pragma once

#include <streamexecutor/array/DeviceArray.h>
#include <streamexecutor/interop/CUDA.h>

#include <dlpack/dlpack.h>

#include <string>

/// Exchanging arrays with frameworks. See DLPack.h.
namespace streamexecutor::interop::dlpack {

/// When a consumer may use an exported tensor.
enum class Ready {
  Now,          ///< The export waits for the array's stream.
  InStreamOrder ///< In work that it queues on the array's stream. The export does not wait.
};

/// The device as DLPack knows it. Unsupported if its memory cannot be exchanged.
inline Expected<DLDevice> describeDevice(const Device &device) noexcept;

} // namespace streamexecutor::interop::dlpack

namespace streamexecutor::detail::dlpack {

/// kDLBool, which old headers lack.
inline constexpr std::uint8_t boolCode = 6;

template <Number T> constexpr DLDataType getDataType() {
  const std::uint8_t code = std::is_same_v<T, bool>                 ? boolCode
                            : std::is_same_v<T, bfloat16>           ? std::uint8_t{kDLBfloat}
                            : std::is_floating_point_v<Computed<T>> ? std::uint8_t{kDLFloat}
                            : std::is_signed_v<T>                   ? std::uint8_t{kDLInt}
                                                                    : std::uint8_t{kDLUInt};
  return {code, sizeof(T) * 8, 1};
}

inline std::string toText(DLDataType type) {
  constexpr const char *codes[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const std::string code =
      type.code <= boolCode ? codes[type.code] : "code " + std::to_string(type.code) + " of size ";
  return code + std::to_string(type.bits) +
         (type.lanes == 1 ? "" : "x" + std::to_string(type.lanes));
}

/// A producer may be newer than our header, and use a value that the enumeration cannot hold.
inline int getKind(const DLDevice &device) noexcept {
  int kind = 0;
  std::memcpy(&kind, &device.device_type, sizeof(kind));
  return kind;
}

inline std::string toText(const DLDevice &device) {
  const int kind = getKind(device);
  if (kind == kDLCUDAManaged)
    return "CUDA managed memory";
  const std::string name = kind == kDLCPU      ? "CPU"
                           : kind == kDLCUDA   ? "CUDA"
                           : kind == kDLOpenCL ? "OpenCL"
                                               : "type " + std::to_string(kind);
  return name + " device " + std::to_string(device.device_id);
}

inline Error refuse(ErrorCode code, const std::string &reason) {
  return make_error(code, "importing a DLPack tensor: " + reason);
}

/// Turns running out of memory into an error.
template <typename Body> auto guard(Body body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (const std::bad_alloc &) {
    return make_error(ErrorCode::OutOfMemory, "out of host memory");
  }
}

inline Error checkDevice(const DLDevice &theirs, const Device &device) {
  const Expected<DLDevice> ours = interop::dlpack::describeDevice(device);
  if (!ours)
    return ours.takeError();
  const int kind = getKind(theirs);
  // Every GPU can use managed memory, whose device_id is 0 wherever it was allocated.
  if (ours->device_type == kDLCPU
          ? kind == kDLCPU || kind == kDLCUDAHost
          : kind == kDLCUDAManaged || (kind == kDLCUDA && theirs.device_id == ours->device_id))
    return Error::success();
  return refuse(ErrorCode::InvalidArgument,
                "it is on " + toText(theirs) + ", and the stream is on " + device.getInfo().id);
}

/// The number of elements, if they lie in row-major order with no gaps.
inline Expected<std::size_t> countElements(const DLTensor &tensor) {
  if (tensor.ndim < 0 || (tensor.ndim > 0 && !tensor.shape))
    return refuse(ErrorCode::InvalidArgument,
                  "it has " + std::to_string(tensor.ndim) + " dimensions and no shape");
  for (int axis = 0; axis < tensor.ndim; ++axis)
    if (tensor.shape[axis] == 0)
      return std::size_t{0};
  std::int64_t count = 1;
  for (int axis = tensor.ndim - 1; axis >= 0; --axis) {
    const std::int64_t size = tensor.shape[axis];
    if (tensor.strides && size > 1 && tensor.strides[axis] != count)
      return refuse(ErrorCode::Unsupported,
                    "dimension " + std::to_string(axis) + " has a stride of " +
                        std::to_string(tensor.strides[axis]) + ", and a contiguous one has " +
                        std::to_string(count));
    if (size < 0 || __builtin_mul_overflow(count, size, &count))
      return refuse(ErrorCode::InvalidArgument,
                    "dimension " + std::to_string(axis) + " has a size of " + std::to_string(size));
  }
  return static_cast<std::size_t>(count);
}

/// Calls a tensor's deleter, once it has been given one.
template <typename Managed> struct Imported {
  ~Imported() {
    if (tensor && tensor->deleter)
      tensor->deleter(tensor);
  }
  Managed *tensor = nullptr;
};

template <typename T, typename Managed>
Expected<DeviceArray<T>> adopt(const Stream &stream, Managed &managed) {
  const DLTensor &tensor = managed.dl_tensor;
  constexpr DLDataType type = getDataType<T>();
  if (tensor.dtype.code != type.code || tensor.dtype.bits != type.bits || tensor.dtype.lanes != 1)
    return refuse(ErrorCode::InvalidArgument, "its elements are " + toText(tensor.dtype) +
                                                  ", and the array's are " + toText(type));
  if (Error error = checkDevice(tensor.device, stream.getDevice()))
    return error;
  const Expected<std::size_t> count = countElements(tensor);
  if (!count)
    return count.takeError();
  const auto address = reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset;
  if (*count > 0 && address % sizeof(T) != 0)
    return refuse(ErrorCode::Unsupported,
                  "its data is not aligned to " + std::to_string(sizeof(T)) + " bytes");

  const auto owner = std::make_shared<Imported<Managed>>();
  T *const first = reinterpret_cast<T *>(address);
  const auto memory = *count > 0 ? interop::wrapMemory(stream.getDevice(), first, *count, owner)
                                 : stream.allocate<T>(0);
  if (!memory)
    return memory.takeError();
  auto array = wrapArray<DeviceArray<T>>(adoptArray(stream, *memory, sizeof(T), first));
  if (array)
    owner->tensor = &managed;
  return array;
}

template <typename Managed> struct Exported {
  Managed managed{};
  ArrayRef array;
  std::int64_t size = 0;
  std::int64_t stride = 1;
};

template <typename Managed>
Expected<Managed *> share(const ArrayRef &array, DLDataType type, interop::dlpack::Ready ready) {
  // Ahead of exposeArray, whose error would not say what DLPack needs.
  const Expected<DLDevice> device =
      interop::dlpack::describeDevice(array ? array->stream.getDevice() : Device());
  if (!device && array && !array->error)
    return device.takeError();
  const Expected<void *> address = exposeArray(array);
  if (!address)
    return address.takeError();
  if (Error error = ready == interop::dlpack::Ready::Now ? array->stream.blockHostUntilDone()
                                                         : array->stream.getStatus())
    return error;
  auto *const owner =
      new Exported<Managed>{{}, array, static_cast<std::int64_t>(array->extent.count)};
  owner->managed.dl_tensor = {*address, *device, 1, type, &owner->size, &owner->stride, 0};
  owner->managed.manager_ctx = owner;
  owner->managed.deleter = [](Managed *self) {
    delete static_cast<Exported<Managed> *>(self->manager_ctx);
  };
  return &owner->managed;
}

} // namespace streamexecutor::detail::dlpack

namespace streamexecutor::interop::dlpack {

inline Expected<DLDevice> describeDevice(const Device &device) noexcept {
  return detail::dlpack::guard([&]() -> Expected<DLDevice> {
    if (device.getInfo().has(Capability::HostAddressable))
      return DLDevice{kDLCPU, 0};
    const Expected<int> ordinal = cuda::getOrdinal(device);
    if (ordinal)
      return DLDevice{kDLCUDA, *ordinal};
    if (ordinal.takeError().getCode() != ErrorCode::Unsupported)
      return ordinal.takeError();
    return make_error(ErrorCode::Unsupported,
                      "DLPack: the memory of " + device.getInfo().id +
                          " is neither CUDA's nor the CPU's; move the array with to(stream)");
  });
}

/// A one-dimensional tensor of the array's own elements, which it keeps alive until its deleter is
/// called, on any thread. The consumer's work must be done by then, or be queued on a stream that
/// the library knows. Its device is that of describeDevice even for managed memory, since
/// kDLCUDAManaged cannot say which GPU has the array's stream.
template <detail::Number T>
Expected<DLManagedTensor *> exportArray(const DeviceArray<T> &array,
                                        Ready ready = Ready::Now) noexcept {
  using namespace detail::dlpack;
  return guard(
      [&] { return share<DLManagedTensor>(detail::Access::impl(array), getDataType<T>(), ready); });
}

/// An array of all the elements of a contiguous tensor, which must be ready in the order of
/// `stream`. On success the array owns the tensor, and calls its deleter once the last handle is
/// gone and queued work is done, perhaps on another thread. On failure the tensor is still yours.
template <detail::Number T>
Expected<DeviceArray<T>> importArray(const Stream &stream, DLManagedTensor *tensor) noexcept {
  using namespace detail::dlpack;
  return guard([&]() -> Expected<DeviceArray<T>> {
    if (!tensor)
      return refuse(ErrorCode::InvalidArgument, "it is null");
    return adopt<T>(stream, *tensor);
  });
}

#ifdef DLPACK_MAJOR_VERSION
/// As exportArray.
template <detail::Number T>
Expected<DLManagedTensorVersioned *> exportVersioned(const DeviceArray<T> &array,
                                                     Ready ready = Ready::Now) noexcept {
  using namespace detail::dlpack;
  auto tensor = guard([&] {
    return share<DLManagedTensorVersioned>(detail::Access::impl(array), getDataType<T>(), ready);
  });
  if (tensor)
    (*tensor)->version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  return tensor;
}

/// As above. A read-only tensor is Unsupported, since any array can be written.
template <detail::Number T>
Expected<DeviceArray<T>> importArray(const Stream &stream,
                                     DLManagedTensorVersioned *tensor) noexcept {
  using namespace detail::dlpack;
  return guard([&]() -> Expected<DeviceArray<T>> {
    if (!tensor)
      return refuse(ErrorCode::InvalidArgument, "it is null");
    if (tensor->version.major != DLPACK_MAJOR_VERSION)
      return refuse(ErrorCode::Unsupported,
                    "its major version is " + std::to_string(tensor->version.major) +
                        ", and ours is " + std::to_string(DLPACK_MAJOR_VERSION));
    if (tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY)
      return refuse(ErrorCode::Unsupported, "it is read-only");
    return adopt<T>(stream, *tensor);
  });
}
#endif

} // namespace streamexecutor::interop::dlpack
