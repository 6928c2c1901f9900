/// \file
/// The CUDA driver's functions, found at run time so that the plugin loads without a driver.
#pragma once

#include "cuda/runtime/Status.h"

#include <cudaTypedefs.h>

// Each function is asked for at the version of its signature, which later drivers keep serving.
#define SE_CUDA_REQUIRED_FUNCTIONS(X)                                                              \
  X(GetErrorName, 6000)                                                                            \
  X(GetErrorString, 6000)                                                                          \
  X(Init, 2000)                                                                                    \
  X(DriverGetVersion, 2020)                                                                        \
  X(DeviceGetCount, 2000)                                                                          \
  X(DeviceGet, 2000)                                                                               \
  X(DeviceGetName, 2000)                                                                           \
  X(DeviceGetAttribute, 2000)                                                                      \
  X(DeviceTotalMem, 3020)                                                                          \
  X(DevicePrimaryCtxRetain, 7000)                                                                  \
  X(CtxGetCurrent, 4000)                                                                           \
  X(CtxPushCurrent, 4000)                                                                          \
  X(CtxPopCurrent, 4000)                                                                           \
  X(CtxGetStreamPriorityRange, 5050)                                                               \
  X(MemAlloc, 3020)                                                                                \
  X(MemFree, 3020)                                                                                 \
  X(MemGetInfo, 3020)                                                                              \
  X(MemHostAlloc, 2020)                                                                            \
  X(MemFreeHost, 2000)                                                                             \
  X(MemHostRegister, 6050)                                                                         \
  X(MemHostUnregister, 4000)                                                                       \
  X(PointerGetAttributes, 7000)                                                                    \
  X(MemcpyHtoDAsync, 3020)                                                                         \
  X(MemcpyDtoHAsync, 3020)                                                                         \
  X(MemcpyDtoDAsync, 3020)                                                                         \
  X(Memcpy3DAsync, 3020)                                                                           \
  X(MemsetD8Async, 3020)                                                                           \
  X(MemsetD16Async, 3020)                                                                          \
  X(MemsetD32Async, 3020)                                                                          \
  X(StreamCreateWithPriority, 5050)                                                                \
  X(StreamDestroy, 4000)                                                                           \
  X(StreamQuery, 2000)                                                                             \
  X(StreamSynchronize, 2000)                                                                       \
  X(StreamWaitEvent, 3020)                                                                         \
  X(StreamWaitValue32, 11070)                                                                      \
  X(StreamGetCtx, 9020)                                                                            \
  X(EventCreate, 2000)                                                                             \
  X(EventDestroy, 4000)                                                                            \
  X(EventRecord, 2000)                                                                             \
  X(EventQuery, 2000)                                                                              \
  X(EventSynchronize, 2000)                                                                        \
  X(EventElapsedTime, 2000)                                                                        \
  X(ModuleLoadDataEx, 2010)                                                                        \
  X(ModuleUnload, 2000)                                                                            \
  X(ModuleGetFunction, 2000)                                                                       \
  X(ModuleGetGlobal, 3020)                                                                         \
  X(FuncGetAttribute, 2020)                                                                        \
  X(FuncSetAttribute, 9000)                                                                        \
  X(OccupancyMaxActiveBlocksPerMultiprocessor, 6050)                                               \
  X(LaunchKernel, 4000)                                                                            \
  X(LaunchKernelEx, 11060)                                                                         \
  X(GraphCreate, 10000)                                                                            \
  X(GraphDestroy, 10000)                                                                           \
  X(GraphKernelNodeSetAttribute, 11000)                                                            \
  X(GraphInstantiateWithFlags, 11040)                                                              \
  X(GraphExecKernelNodeSetParams, 12000)                                                           \
  X(GraphExecUpdate, 12000)                                                                        \
  X(GraphExecDestroy, 10000)                                                                       \
  X(GraphLaunch, 10000)

// Null in a driver that is older than the version.
#define SE_CUDA_OPTIONAL_FUNCTIONS(X)                                                              \
  X(GraphAddNode, 12030)                                                                           \
  X(FuncGetName, 12030)                                                                            \
  X(FuncGetParamInfo, 12040)                                                                       \
  X(FuncLoad, 12040)                                                                               \
  X(ModuleGetFunctionCount, 12040)                                                                 \
  X(ModuleEnumerateFunctions, 12040)

namespace streamexecutor::cuda {

/// Null if the loaded driver has no such function at that version.
void *findDriverFunction(const char *name, int version);

template <typename Pointer> struct DriverFunction;

/// Calling it gives an Error. Call `raw` for the driver's own code.
template <typename... Parameters> struct DriverFunction<CUresult (*)(Parameters...)> {
  const char *name;
  CUresult (*raw)(Parameters...) = nullptr;

  bool bind(int version) {
    raw = reinterpret_cast<decltype(raw)>(findDriverFunction(name, version));
    return raw != nullptr;
  }
  explicit operator bool() const { return raw != nullptr; }
  Error check(CUresult result) const {
    return result == CUDA_SUCCESS ? Error::success() : toError(result, name);
  }
  Error operator()(Parameters... arguments) const { return check(raw(arguments...)); }
};

struct Driver {
#define SE_CUDA_DECLARE(name, version) DriverFunction<PFN_cu##name##_v##version> name{"cu" #name};
  SE_CUDA_REQUIRED_FUNCTIONS(SE_CUDA_DECLARE)
  SE_CUDA_OPTIONAL_FUNCTIONS(SE_CUDA_DECLARE)
#undef SE_CUDA_DECLARE
};

/// Written once, by loadDriver.
extern constinit Driver cu;

/// Opens the driver's library and fills `cu`. Unavailable if it is missing or too old.
Error loadDriver();

/// Makes a context current for a scope, then restores the caller's. If that fails, so do the calls
/// in the scope, with the reason.
class ContextScope {
public:
  explicit ContextScope(CUcontext context) {
    CUcontext current = nullptr;
    cu.CtxGetCurrent.raw(&current);
    pushed_ = current != context && cu.CtxPushCurrent.raw(context) == CUDA_SUCCESS;
  }
  ContextScope(const ContextScope &) = delete;
  ContextScope &operator=(const ContextScope &) = delete;
  ~ContextScope() {
    CUcontext popped = nullptr;
    if (pushed_)
      cu.CtxPopCurrent.raw(&popped);
  }

private:
  bool pushed_;
};

/// Destroys a handle in its context. A failure is ignored: after a fault, or once the driver has
/// shut down, the handle is gone anyway.
template <auto destroy> struct Destroyer {
  CUcontext context = nullptr;

  void operator()(auto *handle) const {
    const ContextScope scope(context);
    (cu.*destroy).raw(handle);
  }
};

template <typename Handle, auto destroy>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<destroy>>;

using GraphOwner = Owner<CUgraph, &Driver::GraphDestroy>;
using ExecutableOwner = Owner<CUgraphExec, &Driver::GraphExecDestroy>;

} // namespace streamexecutor::cuda
