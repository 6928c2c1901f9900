if(NOT TARGET se_platform_cuda)
  return()
endif()
include(../support/Tests.cmake)

# These need the toolkit but no GPU.
se_add_test(cuda_code_tests CompilerTest.cpp ImageTest.cpp StatusTest.cpp ToolkitTest.cpp)
se_merge_tests(cuda_code_tests)
target_link_libraries(cuda_code_tests PRIVATE se_cuda_code)
target_compile_definitions(cuda_code_tests PRIVATE SE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
se_embed_kernels(cuda_code_tests Kernels.cu OPTIONAL)

# A stand-in for libcuda.so.1. It stays out of the library folder, so only its test finds it.
add_library(cuda_old_driver SHARED OldDriver.cpp)
se_configure_test_code(cuda_old_driver)
# Its functions are called through the driver's types, which have more parameters.
target_compile_options(cuda_old_driver PRIVATE -fno-sanitize=undefined)
target_include_directories(cuda_old_driver SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
set_target_properties(cuda_old_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/old-driver")
se_add_test(cuda_old_driver_tests OldDriverTest.cpp)
target_link_libraries(cuda_old_driver_tests PRIVATE cuda_old_driver)
set_tests_properties(cuda_old_driver_tests PROPERTIES ENVIRONMENT_MODIFICATION
  "LD_LIBRARY_PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}/old-driver")
se_embed_kernels(cuda_old_driver_tests Kernels.cu OPTIONAL)

add_subdirectory(batching)

# These skip without a GPU. One of them fills it.
se_add_test(cuda_gpu_tests BatchedLaunchTest.cpp FaultTest.cpp LaunchTest.cpp LoadingTest.cpp)
se_merge_tests(cuda_gpu_tests)
target_link_libraries(cuda_gpu_tests PRIVATE se_cuda_code)
target_compile_definitions(cuda_gpu_tests PRIVATE SE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
se_embed_kernels(cuda_gpu_tests Kernels.cu OPTIONAL)
set_tests_properties(cuda_gpu_tests PROPERTIES LABELS cuda RUN_SERIAL ON
  SKIP_REGULAR_EXPRESSION "\\[  PASSED  \\] 0 tests")
