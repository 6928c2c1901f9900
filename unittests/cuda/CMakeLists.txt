if(NOT TARGET se_platform_cuda)
  return()
endif()
include(../support/Tests.cmake)

# These need the toolkit but no GPU.
se_add_test(cuda_code_tests CompilerTest.cpp ImageTest.cpp)
target_link_libraries(cuda_code_tests PRIVATE se_cuda_code)
target_compile_definitions(cuda_code_tests PRIVATE SE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
se_embed_kernels(cuda_code_tests Kernels.cu OPTIONAL)

# These skip without a GPU.
se_add_test(cuda_gpu_tests FaultTest.cpp LaunchTest.cpp LoadingTest.cpp)
target_link_libraries(cuda_gpu_tests PRIVATE se_cuda_code)
target_compile_definitions(cuda_gpu_tests PRIVATE SE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
se_embed_kernels(cuda_gpu_tests Kernels.cu OPTIONAL)
set_tests_properties(cuda_gpu_tests PROPERTIES LABELS cuda
  SKIP_REGULAR_EXPRESSION "\\[  PASSED  \\] 0 tests")
