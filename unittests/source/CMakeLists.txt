include(../support/Tests.cmake)

# The translator needs no OpenCL, so it is tested even where the platform is not built.
if(NOT TARGET se_opencl_translate)
  add_subdirectory("${PROJECT_SOURCE_DIR}/platforms/opencl/translate" translate)
endif()

se_add_test(se-source-tests ProbesTest.cpp TextTest.cpp TranslateTest.cpp)
se_merge_tests(se-source-tests)
target_link_libraries(se-source-tests PRIVATE se_opencl_translate fmt::fmt)
target_compile_definitions(se-source-tests PRIVATE SE_TEST_CXX="${CMAKE_CXX_COMPILER}")
