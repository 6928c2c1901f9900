// Linked into a test program, this makes any driver behave as Mesa's rusticl does: it claims an
// alignment of 512 bytes, and gives SVM at odd multiples of 128.
#define CL_TARGET_OPENCL_VERSION 200
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <dlfcn.h>

#include <cstdint>
#include <cstring>

#define SE_DRIVERS_OWN(function)                                                                   \
  reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value,
                       size_t *size) {
  const cl_int status = SE_DRIVERS_OWN(clGetDeviceInfo)(device, name, room, value, size);
  if (status == CL_SUCCESS && name == CL_DEVICE_MEM_BASE_ADDR_ALIGN && value)
    *static_cast<cl_uint *>(value) = 512 * 8;
  return status;
}

// The driver's own address is kept just before the one that is given out.
void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
  void *const own = SE_DRIVERS_OWN(clSVMAlloc)(context, flags, bytes + 256, alignment);
  if (!own)
    return nullptr;
  char *const given = static_cast<char *>(own) + 128 + reinterpret_cast<std::uintptr_t>(own) % 256;
  std::memcpy(given - sizeof own, &own, sizeof own);
  return given;
}

void clSVMFree(cl_context context, void *given) {
  void *own = nullptr;
  std::memcpy(&own, static_cast<char *>(given) - sizeof own, sizeof own);
  SE_DRIVERS_OWN(clSVMFree)(context, own);
}
