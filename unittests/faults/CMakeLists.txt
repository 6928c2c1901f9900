include(../support/Tests.cmake)
if(NOT TARGET se_platform_host)
  return()
endif()

add_library(se_platform_faulty MODULE FaultyPlatform.cpp)
se_configure_test_code(se_platform_faulty)
target_link_libraries(se_platform_faulty PRIVATE StreamExecutor::Plugin ${CMAKE_DL_LIBS})
set(folder "${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(se_platform_faulty PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${folder}")
add_dependencies(se_platform_faulty se_platform_host)

se_add_test_program(faults DropTest.cpp FaultTest.cpp Workload.cpp FailingHeap.cpp)
target_link_libraries(faults PRIVATE se_conformance_suite ${CMAKE_DL_LIBS})
add_dependencies(faults se_platform_faulty)
add_test(NAME faults COMMAND faults --device host)

# The core stages copies only for a device that pins, and a machine with no GPU has no other.
add_test(NAME faults.pinning COMMAND se-conformance --device faulty
  "--gtest_filter=*Cop*:*Ordering*:*Drops*:Pool.*:*Random*:*Failure*-*FullDevice*")
set_tests_properties(faults faults.pinning PROPERTIES TIMEOUT 600 LABELS host
  ENVIRONMENT "SE_PLUGIN_PATH=${folder}")

se_add_test(load PER_DEVICE LoadTest.cpp)
target_link_libraries(load PRIVATE se_conformance_suite)
