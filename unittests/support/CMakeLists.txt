include(Tests.cmake)

add_library(se_test_support STATIC Assertions.cpp DeviceTest.cpp Gate.cpp Main.cpp)
se_configure_test_code(se_test_support)
target_include_directories(se_test_support PUBLIC "${PROJECT_SOURCE_DIR}/unittests")
target_link_libraries(se_test_support
  PUBLIC StreamExecutor::StreamExecutor GTest::gtest Threads::Threads)
