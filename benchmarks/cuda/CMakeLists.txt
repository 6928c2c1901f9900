if(NOT TARGET se_platform_cuda OR NOT SE_HAVE_NVCC)
  return()
endif()
se_add_benchmark(cuda
  CodeBenchmark.cpp Gpu.cpp GraphBenchmark.cpp LaunchBenchmark.cpp MemoryBenchmark.cpp Runtime.cu)
target_link_libraries(se-bench-cuda PRIVATE se_cuda_code)
target_compile_definitions(se-bench-cuda PRIVATE SE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
se_embed_kernels(se-bench-cuda Steps.cu ARCHITECTURES ${SE_CUDA_ARCHITECTURES})
se_embed_text(se-bench-cuda Table.cuh)
