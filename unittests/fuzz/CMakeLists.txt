include(../support/Tests.cmake)

set(lib "${PROJECT_SOURCE_DIR}/streamexecutor/lib")
set(platforms "${PROJECT_SOURCE_DIR}/platforms")

# What the targets need to compile. Each leaves out the parsers of a platform that is not built.
add_library(se_fuzz_settings INTERFACE)
target_include_directories(se_fuzz_settings INTERFACE "${lib}" "${platforms}")
target_link_libraries(se_fuzz_settings INTERFACE StreamExecutor::Plugin fmt::fmt)
set(fake_driver "")
if(TARGET se_platform_cuda)
  target_compile_definitions(se_fuzz_settings INTERFACE SE_FUZZ_CUDA)
endif()
if(TARGET se_platform_host)
  target_compile_definitions(se_fuzz_settings INTERFACE SE_FUZZ_HOST)
endif()
if(TARGET se_platform_opencl)
  target_compile_definitions(se_fuzz_settings INTERFACE SE_FUZZ_OPENCL)
  target_link_libraries(se_fuzz_settings INTERFACE OpenCL::OpenCL)
  set(fake_driver FakeDriver.cpp)
endif()

# The shared libraries hide their parsers. An archive of their objects costs no second compile.
add_library(se_fuzz_objects STATIC)
set_target_properties(se_fuzz_objects PROPERTIES LINKER_LANGUAGE CXX)
foreach(target streamexecutor se_platform_host se_platform_opencl)
  if(TARGET ${target})
    target_sources(se_fuzz_objects PRIVATE "$<TARGET_OBJECTS:${target}>")
  endif()
endforeach()
target_link_libraries(se_fuzz_objects PRIVATE se_fuzz_settings StreamExecutor::Kit
  $<TARGET_NAME_IF_EXISTS:se_cuda_code> Threads::Threads ${CMAKE_DL_LIBS})
if(TARGET se_platform_host)
  # What the platform's own folder found is not visible here.
  find_package(TBB CONFIG QUIET)
  find_package(Boost CONFIG QUIET COMPONENTS context)
  target_link_libraries(se_fuzz_objects PRIVATE TBB::tbb Boost::context)
endif()

add_executable(fuzz-tests ReplayTest.cpp SeededTest.cpp ${fake_driver}
  Binary.cpp CacheEntry.cpp Includes.cpp Names.cpp Source.cpp)
se_configure_test_code(fuzz-tests)
set_target_properties(fuzz-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(fuzz-tests PRIVATE SE_FUZZ_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/corpus"
  SE_TEST_KERNELS="${PROJECT_SOURCE_DIR}/unittests/portable/kernels")
target_link_libraries(fuzz-tests PRIVATE se_fuzz_settings se_fuzz_objects GTest::gtest_main)
add_test(NAME fuzz-tests COMMAND fuzz-tests)
set_tests_properties(fuzz-tests PROPERTIES TIMEOUT 600)

if(SE_BUILD_FUZZERS)
  include(Fuzzers.cmake)
endif()
