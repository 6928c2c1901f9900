include(../support/Tests.cmake)

se_add_test(se-source-tests ProbesTest.cpp TextTest.cpp)
se_merge_tests(se-source-tests)
target_link_libraries(se-source-tests PRIVATE StreamExecutor::Kit fmt::fmt)
target_compile_definitions(se-source-tests PRIVATE SE_TEST_CXX="${CMAKE_CXX_COMPILER}")
