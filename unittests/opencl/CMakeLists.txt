if(NOT TARGET se_platform_opencl)
  return()
endif()
include(../support/Tests.cmake)

se_add_test_program(opencl-tests CompilerTest.cpp PluginTest.cpp RuntimeTest.cpp
  TranslationTest.cpp SlabsTest.cpp
  "${PROJECT_SOURCE_DIR}/platforms/opencl/runtime/Slabs.cpp")
target_include_directories(opencl-tests PRIVATE "${PROJECT_SOURCE_DIR}/platforms")
target_link_libraries(opencl-tests PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

# Runs <target> on a driver as on a device without SVM, with the tests that <filter> selects.
function(se_test_on_buffers target driver library filter)
  se_test_on_opencl(${target} ${driver}-buffers "${library}")
  set_property(TEST ${target}.${driver}-buffers APPEND PROPERTY
    ENVIRONMENT SE_OPENCL_MEMORY=buffers "GTEST_FILTER=${filter}")
endfunction()

se_find_opencl_driver(pocl pocl)
if(pocl)
  se_test_on_opencl(opencl-tests pocl "${pocl}")
  se_test_on_buffers(opencl-tests pocl "${pocl}" "-OpenCLCompiler.*:OpenCLTranslation.*")
  se_test_on_buffers(se-conformance pocl "${pocl}"
    "BadInput.*:*Copies.*:Launches.*:HeldInPlugin/*:RandomPrograms.*")
endif()
se_find_opencl_driver(nvidia nvidia)
if(nvidia)
  se_test_on_opencl(opencl-tests nvidia "${nvidia}")
  se_test_on_buffers(opencl-tests nvidia "${nvidia}" "-OpenCLCompiler.*:OpenCLTranslation.*")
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
