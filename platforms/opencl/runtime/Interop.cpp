/// \file
/// Native handles, given out and taken in.
#include "opencl/runtime/Device.h"
#include "opencl/runtime/Stream.h"

#include <fmt/format.h>

namespace streamexecutor::opencl {
namespace {

/// OpenCL has no type name for a pointer from clSVMAlloc.
constexpr std::string_view svmPointerType = "address";

Error refuse(std::string_view message) { return make_error(ErrorCode::InvalidArgument, message); }

Error makeUnknownType(std::string_view type) {
  return make_error(ErrorCode::Unsupported,
                    fmt::format("this OpenCL device has no handle of type '{}' here", type));
}

Error checkContext(const Context &context, cl_context owner, std::string_view type) {
  if (owner == context.handle.get())
    return Error::success();
  return refuse(fmt::format("the {} is not of this device's cl_context; create it in that", type));
}

Error checkQueue(const Context &context, cl_command_queue queue) {
  if (Error error = checkContext(
          context, query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), "queue"))
    return error;
  if (query<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    return refuse("the queue is out of order, and a stream needs one that is in order");
  return Error::success();
}

Error checkBuffer(const Context &context, cl_mem buffer, std::size_t bytes) {
  if (Error error = checkContext(
          context, query<cl_context>(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT), "cl_mem"))
    return error;
  if (query<cl_mem_object_type>(clGetMemObjectInfo, buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    return refuse("the cl_mem is not a buffer");
  if (const auto size = query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE); size < bytes)
    return refuse(fmt::format("the cl_mem has {} bytes, and {} were asked for", size, bytes));
  return Error::success();
}

} // namespace

Expected<void *> Device::getNative(std::string_view type, void *object) {
  if (type == "cl_device_id")
    return context_->device;
  if (type == "cl_context")
    return context_->handle.get();
  if (!object)
    return makeUnknownType(type);
  if (type == "cl_command_queue")
    return Stream::from(*static_cast<PlatformStream *>(object)).getQueue();
  if (type == "cl_event")
    return Event::from(*static_cast<PlatformEvent *>(object)).marker.get();
  if (type == "cl_mem") {
    const auto buffer = Memory::from(object).getBuffer();
    return buffer ? Expected<void *>(*buffer) : buffer.takeError();
  }
  if (type == svmPointerType && Memory::from(object).getPointer())
    return Memory::from(object).getPointer();
  return makeUnknownType(type);
}

Expected<void *> Device::wrapNative(std::string_view type, void *native, std::uint64_t bytes) {
  const auto driverLock = context_->lockDriver();
  if (type != "cl_command_queue" && type != "cl_mem" && (type != svmPointerType || !context_->svm))
    return makeUnknownType(type);
  if (!native)
    return refuse(fmt::format("the {} is null", type));
  if (type == "cl_command_queue") {
    auto *const queue = static_cast<cl_command_queue>(native);
    if (Error error = checkQueue(*context_, queue))
      return error;
    clRetainCommandQueue(queue);
    Owned<cl_command_queue> owned(queue);
    return static_cast<PlatformStream *>(
        new Stream(*context_, flusher_, clockQueues_, std::move(owned)));
  }
  if (type == "cl_mem") {
    auto *const buffer = static_cast<cl_mem>(native);
    if (Error error = checkBuffer(*context_, buffer, bytes))
      return error;
    return new Memory(*context_, retain(buffer), bytes);
  }
  // OpenCL cannot say whose an SVM pointer is, or how large.
  return new Memory(*context_, SvmStorage(SvmStorage(), static_cast<std::byte *>(native)), bytes);
}

} // namespace streamexecutor::opencl
