include(../support/Tests.cmake)

# The translator needs no OpenCL, so it is tested even where the platform is not built.
if(NOT TARGET se_opencl_translate)
  add_subdirectory("${PROJECT_SOURCE_DIR}/platforms/opencl/translate" translate)
endif()

se_add_test(se-source-tests Fuzz.cpp FuzzTest.cpp ProbesTest.cpp TextTest.cpp TranslateTest.cpp)
target_link_libraries(se-source-tests PRIVATE se_opencl_translate fmt::fmt)
target_compile_definitions(se-source-tests PRIVATE
  SE_TEST_CXX="${CMAKE_CXX_COMPILER}" SE_TEST_KERNELS="${PROJECT_SOURCE_DIR}/unittests/portable/kernels")

# Built only on request, with its own instrumented copy of the code. See Fuzz.cpp.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(se-fuzz-source EXCLUDE_FROM_ALL Fuzz.cpp)
  se_configure_target(se-fuzz-source)
  foreach(library se_platform_common se_opencl_translate)
    get_target_property(folder ${library} SOURCE_DIR)
    file(GLOB sources "${folder}/*.cpp")
    target_sources(se-fuzz-source PRIVATE ${sources})
    target_include_directories(se-fuzz-source PRIVATE
      "$<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>")
    add_dependencies(se-fuzz-source ${library})
  endforeach()
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(se-fuzz-source PRIVATE ${sanitizers})
  target_compile_definitions(se-fuzz-source PRIVATE SE_TRANSLATOR_IDENTITY="")
  target_link_libraries(se-fuzz-source PRIVATE fmt::fmt ${sanitizers})
endif()
