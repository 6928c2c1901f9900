// <cuda_runtime.h> and <cuda.h> with no toolkit: the types of theirs that turn up in a kernel's
// parameters, or in a struct that host and device share. Host functions are passed over, so none of
// the API's calls is declared.
#pragma once

#define CUDA_VERSION CUDART_VERSION
#define __CUDA_RUNTIME_H__
#define CUDARTAPI
#define CUDART_CB

typedef enum cudaError {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation
} cudaError_t;
typedef enum cudaError_enum { CUDA_SUCCESS } CUresult;

typedef struct CUstream_st *cudaStream_t, *CUstream;
typedef struct CUevent_st *cudaEvent_t, *CUevent;
typedef struct cudaArray *cudaArray_t;
typedef unsigned long long CUdeviceptr, cudaTextureObject_t, cudaSurfaceObject_t;

struct cudaDeviceProp;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};

struct cudaExtent {
  size_t width, height, depth;
};

struct cudaPos {
  size_t x, y, z;
};

struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
