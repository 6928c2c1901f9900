include(../support/Tests.cmake)

set(lib "${PROJECT_SOURCE_DIR}/streamexecutor/lib")
file(GLOB text_sources CONFIGURE_DEPENDS "${lib}/code/text/*.cpp")
list(APPEND text_sources "${lib}/code/cache/DiskCache.cpp" "${lib}/code/cache/Hash.cpp"
  "${lib}/support/Errors.cpp")

# The library hides these parts, so the tests have their own copy.
add_library(se_compile_internals STATIC ${text_sources})
se_configure_test_code(se_compile_internals)
set_target_properties(se_compile_internals PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(se_compile_internals PUBLIC "${lib}")
target_include_directories(se_compile_internals SYSTEM PRIVATE "${SE_XXHASH_INCLUDE_DIR}")
target_link_libraries(se_compile_internals PUBLIC StreamExecutor::Kit fmt::fmt Iconv::Iconv)

add_library(se_fake_compiler MODULE FakePlatform.cpp)
se_configure_test_code(se_fake_compiler)
target_link_libraries(se_fake_compiler PRIVATE StreamExecutor::Kit)
set_target_properties(se_fake_compiler PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_NAME se_platform_fake)

se_add_test(compile-tests CacheTest.cpp KernelTest.cpp RouteTest.cpp TextTest.cpp)
se_merge_tests(compile-tests)
target_link_libraries(compile-tests PRIVATE se_compile_internals)
target_compile_definitions(compile-tests PRIVATE
  SE_FAKE_PLUGIN="$<TARGET_FILE:se_fake_compiler>" SE_CXX_COMPILER="${CMAKE_CXX_COMPILER}")
add_dependencies(compile-tests se_fake_compiler)
