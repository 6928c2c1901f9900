if(NOT TARGET se_platform_host)
  return()
endif()
include(../support/Tests.cmake)

add_library(se_random_support STATIC Comparison.cpp Runner.cpp
  generator/Aggregates.cpp generator/Atomics.cpp generator/Conditions.cpp generator/ControlFlow.cpp
  generator/Expressions.cpp generator/Function.cpp generator/GlobalMemory.cpp generator/Helpers.cpp
  generator/Indices.cpp generator/RandomKernel.cpp generator/SharedMemory.cpp
  generator/Statements.cpp generator/WarpOperations.cpp)
se_configure_test_code(se_random_support)
se_embed_text(se_random_support generator/Preamble.cuh)
target_link_libraries(se_random_support PUBLIC StreamExecutor::StreamExecutor fmt::fmt)

se_add_test(random_kernels RandomKernelsTest.cpp)
target_link_libraries(random_kernels PRIVATE se_random_support)
set_tests_properties(random_kernels PROPERTIES LABELS host)

se_add_test_program(random_kernels_on_opencl OnOpenClTest.cpp)
target_link_libraries(random_kernels_on_opencl PRIVATE se_random_support)
se_test_on_opencl_drivers(random_kernels_on_opencl)

se_add_program(se-random-kernels Tool.cpp Workers.cpp)
target_compile_options(se-random-kernels PRIVATE -O0)
target_link_libraries(se-random-kernels PRIVATE se_random_support)
