include(../support/Tests.cmake)

se_add_test(core_values ValueTest.cpp)

# The library hides this part, so the test has its own copy.
set(lib "${PROJECT_SOURCE_DIR}/streamexecutor/lib")
se_add_test(core_memory_limit MemoryLimitTest.cpp "${lib}/support/MachineMemory.cpp")
target_include_directories(core_memory_limit PRIVATE "${lib}")

se_add_test(core_process PER_DEVICE ProcessTest.cpp)
target_link_libraries(core_process PRIVATE se_conformance_suite)

add_library(se_unloaded_library MODULE UnloadedLibrary.cpp)
se_configure_test_code(se_unloaded_library)
target_link_libraries(se_unloaded_library PRIVATE StreamExecutor::StreamExecutor)
# A unique symbol from the standard library's headers would keep it loaded for good.
target_link_options(se_unloaded_library PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/UnloadedLibrary.map")
if(TARGET se_platform_host)
  se_add_test(core_unloading UnloadTest.cpp)
  target_compile_definitions(core_unloading PRIVATE
    SE_UNLOADED_LIBRARY="$<TARGET_FILE:se_unloaded_library>")
  target_link_libraries(core_unloading PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(core_unloading se_unloaded_library)
endif()

# A sanitizer has its own malloc, and its own use of memory.
if(NOT SE_SANITIZE)
  se_add_test(core_resources PER_DEVICE ResourceTest.cpp HeapWatch.cpp)
  target_link_libraries(core_resources PRIVATE se_conformance_suite ${CMAKE_DL_LIBS})
endif()

add_test(NAME core_refused COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
  "-DOPTIONS=$<$<STREQUAL:${CMAKE_CXX_COMPILER_ID},Clang>:-ferror-limit=0>"
  "-DINCLUDE=${PROJECT_SOURCE_DIR}/streamexecutor/include"
  "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/Refused.cxx"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckRefused.cmake")
