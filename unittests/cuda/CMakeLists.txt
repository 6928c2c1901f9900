if(NOT TARGET se_platform_cuda)
  return()
endif()
include(../support/Tests.cmake)

# These need the toolkit but no GPU.
se_add_test(cuda_code_tests CompilerTest.cpp ImageTest.cpp)
target_link_libraries(cuda_code_tests PRIVATE se_cuda_code)
target_compile_definitions(cuda_code_tests PRIVATE SE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
se_embed_kernels(cuda_code_tests Kernels.cu OPTIONAL)
