# A project of its own: copy this folder, and build it against an installed StreamExecutor.
cmake_minimum_required(VERSION 3.22)
project(ExamplePlatform LANGUAGES CXX)

find_package(StreamExecutor REQUIRED)
find_package(Threads REQUIRED)

# The file must be named libse_platform_<name>.so.
add_library(se_platform_example MODULE ExamplePlatform.cpp)
target_link_libraries(se_platform_example PRIVATE StreamExecutor::Plugin Threads::Threads)
set_target_properties(se_platform_example PROPERTIES CXX_VISIBILITY_PRESET hidden)

enable_testing()
find_program(SE_CONFORMANCE se-conformance)
if(SE_CONFORMANCE)
  add_test(NAME conformance COMMAND "${SE_CONFORMANCE}" --device example)
  set_tests_properties(conformance PROPERTIES ENVIRONMENT "SE_PLUGIN_PATH=${PROJECT_BINARY_DIR}")
endif()
