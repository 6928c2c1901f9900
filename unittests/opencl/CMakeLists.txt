if(NOT TARGET se_platform_opencl)
  return()
endif()
include(../support/Tests.cmake)

add_library(se_opencl_runtime_tests OBJECT RuntimeTest.cpp)
se_configure_test_code(se_opencl_runtime_tests)
target_link_libraries(se_opencl_runtime_tests PUBLIC se_test_support)

se_add_test_program(opencl-tests CompilerTest.cpp PluginTest.cpp
  SubBufferTest.cpp CudaSourceTest.cpp AssertionTest.cpp SlabsTest.cpp OffsetParametersTest.cpp
  RegisterLimitsTest.cpp "${PROJECT_SOURCE_DIR}/platforms/opencl/compiler/RegisterLimits.cpp"
  "${PROJECT_SOURCE_DIR}/platforms/opencl/runtime/OffsetParameters.cpp"
  "${PROJECT_SOURCE_DIR}/platforms/opencl/runtime/Slabs.cpp")
set_target_properties(opencl-tests PROPERTIES ENABLE_EXPORTS ON)
target_include_directories(opencl-tests PRIVATE "${PROJECT_SOURCE_DIR}/platforms")
target_link_libraries(opencl-tests PRIVATE
  se_opencl_runtime_tests fmt::fmt OpenCL::OpenCL ${CMAKE_DL_LIBS})

# Runs <target> on a driver as on a device without SVM, with the tests that <filter> selects.
function(se_test_on_buffers target driver library filter)
  se_test_on_opencl(${target} ${driver}-buffers "${library}")
  set_property(TEST ${target}.${driver}-buffers APPEND PROPERTY
    ENVIRONMENT SE_OPENCL_MEMORY=buffers "GTEST_FILTER=${filter}")
endfunction()

se_find_opencl_driver(pocl pocl)
if(pocl)
  se_test_on_opencl(opencl-tests pocl "${pocl}")
  se_test_on_buffers(opencl-tests pocl "${pocl}" "-OpenCLCompiler.*:OpenCLCudaSource.*")
  se_test_on_buffers(se-conformance pocl "${pocl}"
    "BadInput.*:*Copies.*:Launches.*:HeldInPlugin/*:RandomPrograms.*")
  se_test_on_buffers(opencl-tests pocl-as-nvidia "${pocl}" "SubBuffersOnNvidia.*")
  set_property(TEST opencl-tests.pocl-as-nvidia-buffers APPEND PROPERTY
    ENVIRONMENT "SE_TEST_PLATFORM_NAME=NVIDIA CUDA")

  se_add_test_program(opencl-weak-alignment drivers/WeakSvmAlignment.cpp)
  set_target_properties(opencl-weak-alignment PROPERTIES ENABLE_EXPORTS ON)
  target_link_options(opencl-weak-alignment PRIVATE LINKER:--no-as-needed)
  target_link_libraries(opencl-weak-alignment PRIVATE
    se_opencl_runtime_tests OpenCL::OpenCL ${CMAKE_DL_LIBS})
  se_test_on_opencl(opencl-weak-alignment pocl "${pocl}")
  set_property(TEST opencl-weak-alignment.pocl APPEND PROPERTY
    ENVIRONMENT "GTEST_FILTER=*AlignedTo256Bytes*:*FollowsAddresses*")
endif()
se_find_opencl_driver(nvidia nvidia)
if(nvidia)
  se_test_on_opencl(opencl-tests nvidia "${nvidia}")
  se_test_on_buffers(opencl-tests nvidia "${nvidia}" "-OpenCLCompiler.*:OpenCLCudaSource.*")
  se_test_on_buffers(se-conformance nvidia "${nvidia}" "*")
  set_tests_properties(se-conformance.nvidia-buffers PROPERTIES RUN_SERIAL ON)
endif()
find_library(SE_OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(SE_OCLGRIND_ICD)
  se_test_on_opencl(opencl-tests oclgrind "${SE_OCLGRIND_ICD}")
endif()

add_test(NAME opencl-needs-only-1.2 COMMAND "${CMAKE_NM}" -D -u $<TARGET_FILE:se_platform_opencl>)
set_tests_properties(opencl-needs-only-1.2 PROPERTIES
  PASS_REGULAR_EXPRESSION clEnqueueNDRangeKernel FAIL_REGULAR_EXPRESSION "OPENCL_[23];SVM;ExecInfo")

add_test(NAME opencl-without-drivers COMMAND opencl-tests --device opencl)
set_tests_properties(opencl-without-drivers PROPERTIES
  ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/no-vendors/;OCL_ICD_FILENAMES="
  PASS_REGULAR_EXPRESSION "no OpenCL driver is installed")

add_executable(opencl-loading-tests LoadingTest.cpp)
se_configure_test_code(opencl-loading-tests)
target_include_directories(opencl-loading-tests PRIVATE ..)
target_link_libraries(opencl-loading-tests PRIVATE
  StreamExecutor::StreamExecutor GTest::gtest_main ${CMAKE_DL_LIBS})
add_dependencies(opencl-loading-tests se_platforms)
add_test(NAME opencl-loading-tests COMMAND opencl-loading-tests)
find_library(SE_POCL_LIBRARY libpocl.so.2)
if(SE_POCL_LIBRARY AND TARGET se_platform_host)
  add_library(se_newer_tbb SHARED drivers/NewerTbb.cpp)
  add_library(se_tbb_driver MODULE drivers/NeedsNewerTbb.cpp)
  set_target_properties(se_newer_tbb PROPERTIES OUTPUT_NAME tbb SOVERSION 12)
  set_target_properties(se_newer_tbb se_tbb_driver PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/driver")
  target_link_options(se_tbb_driver PRIVATE LINKER:-z,now,--no-as-needed)
  target_link_libraries(se_tbb_driver PRIVATE se_newer_tbb "${SE_POCL_LIBRARY}")
  add_dependencies(opencl-loading-tests se_tbb_driver)
  target_compile_definitions(opencl-loading-tests PRIVATE
    SE_DRIVER_WITH_NEWER_TBB="$<TARGET_FILE:se_tbb_driver>")
endif()
