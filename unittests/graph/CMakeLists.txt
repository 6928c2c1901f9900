include(../support/Tests.cmake)
if(NOT TARGET se_platform_host)
  return()
endif()

add_library(se_platform_edges SHARED EdgesPlatform.cpp)
se_configure_test_code(se_platform_edges)
target_link_libraries(se_platform_edges PRIVATE StreamExecutor::Plugin ${CMAKE_DL_LIBS})
target_compile_definitions(se_platform_edges PRIVATE
  SE_HOST_PLUGIN="$<TARGET_FILE:se_platform_host>")
set_target_properties(se_platform_edges PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

se_add_test(graph_edges EdgesTest.cpp)
target_link_libraries(graph_edges PRIVATE se_platform_edges)
target_compile_definitions(graph_edges PRIVATE SE_EDGES_PLUGIN="$<TARGET_FILE:se_platform_edges>")
