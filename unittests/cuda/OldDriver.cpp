#include "OldDriver.h"

#include <atomic>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

namespace streamexecutor::test {
namespace {

constexpr int driverVersion = 12000;

thread_local int contextDepth = 0;
std::mutex logMutex;
OldDriverLog driverLog;
int object; ///< Every handle points here.

CUresult succeed() { return CUDA_SUCCESS; }
template <int value> CUresult giveNumber(int *result) {
  *result = value;
  return CUDA_SUCCESS;
}
CUresult giveHandle(void **handle) {
  *handle = &object;
  return CUDA_SUCCESS;
}
CUresult giveNoText() { return CUDA_ERROR_INVALID_VALUE; }
CUresult giveMemorySize(std::size_t *bytes) {
  *bytes = std::size_t{1} << 30;
  return CUDA_SUCCESS;
}

CUresult getDeviceAttribute(int *value, CUdevice_attribute attribute) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 8
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 0
                                                                       : 1024;
  return CUDA_SUCCESS;
}

CUresult getDevice(CUdevice *device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

/// It leaves alone what is zero.
CUresult describePointer(unsigned count, const CUpointer_attribute *attributes, void **values,
                         CUdeviceptr address) {
  const CUdeviceptr start = address - address % foreignBytes;
  if (start != foreignMemory && start != managedMemory)
    return CUDA_SUCCESS;
  for (unsigned i = 0; i < count; ++i) {
    if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
      *static_cast<CUdeviceptr *>(values[i]) = start;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
      *static_cast<std::size_t *>(values[i]) = foreignBytes;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_CONTEXT)
      *static_cast<void **>(values[i]) = start == managedMemory ? &object + 1 : &object;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      *static_cast<unsigned *>(values[i]) = CU_MEMORYTYPE_DEVICE;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_IS_MANAGED)
      *static_cast<unsigned *>(values[i]) = start == managedMemory;
  }
  return CUDA_SUCCESS;
}

CUresult getCurrent(CUcontext *context) {
  *context = getOldDriverContext();
  return CUDA_SUCCESS;
}
template <int step> CUresult moveContextStack() {
  contextDepth += step;
  return CUDA_SUCCESS;
}

CUresult allocate(CUdeviceptr *address, std::size_t bytes) {
  static std::atomic<CUdeviceptr> next = CUdeviceptr{1} << 40;
  *address = next.fetch_add((bytes + 255) / 256 * 256);
  return CUDA_SUCCESS;
}

CUresult getFunction(void **function, CUmodule, const char *symbol) {
  return symbol == std::string_view("_Z6addOnePi") ? giveHandle(function) : CUDA_ERROR_NOT_FOUND;
}

CUresult launch(const CUlaunchConfig *, CUfunction, void **parameters) {
  const std::lock_guard lock(logMutex);
  if (contextDepth == 0) {
    ++driverLog.refusedLaunches;
    return CUDA_ERROR_INVALID_CONTEXT;
  }
  driverLog.launchedOn.push_back(*static_cast<CUdeviceptr *>(parameters[0]));
  return CUDA_SUCCESS;
}

/// Each function declares only the leading parameters that it reads.
void *findFunction(std::string_view name) {
  const auto erase = [](auto *function) { return reinterpret_cast<void *>(function); };
  const std::map<std::string_view, void *> functions{
      {"cuGetErrorName", erase(giveNoText)},
      {"cuDriverGetVersion", erase(giveNumber<driverVersion>)},
      {"cuDeviceGetCount", erase(giveNumber<2>)},
      {"cuDeviceGet", erase(getDevice)},
      {"cuPointerGetAttributes", erase(describePointer)},
      {"cuDeviceGetAttribute", erase(getDeviceAttribute)},
      {"cuDeviceTotalMem", erase(giveMemorySize)},
      {"cuDevicePrimaryCtxRetain", erase(giveHandle)},
      {"cuCtxGetCurrent", erase(getCurrent)},
      {"cuCtxPushCurrent", erase(moveContextStack<1>)},
      {"cuCtxPopCurrent", erase(moveContextStack<-1>)},
      {"cuMemAlloc", erase(allocate)},
      {"cuStreamCreateWithPriority", erase(giveHandle)},
      {"cuEventCreate", erase(giveHandle)},
      {"cuModuleLoadDataEx", erase(giveHandle)},
      {"cuModuleGetFunction", erase(getFunction)},
      {"cuFuncGetAttribute", erase(giveNumber<256>)},
      {"cuLaunchKernelEx", erase(launch)}};
  const auto found = functions.find(name);
  return found != functions.end() ? found->second : erase(succeed);
}

} // namespace

OldDriverLog takeOldDriverLog() {
  const std::lock_guard lock(logMutex);
  return std::exchange(driverLog, {});
}

CUcontext getOldDriverContext() {
  return contextDepth > 0 ? reinterpret_cast<CUcontext>(&object) : nullptr;
}

} // namespace streamexecutor::test

CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t,
                          CUdriverProcAddressQueryResult *) {
  using namespace streamexecutor::test;
  *pfn = cudaVersion <= driverVersion ? findFunction(symbol) : nullptr;
  return CUDA_SUCCESS;
}
