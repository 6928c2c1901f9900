include(../support/Tests.cmake)

# The library hides its parser, so these programs compile their own copy.
set(lib "${PROJECT_SOURCE_DIR}/streamexecutor/lib")
set(name_fuzzer DeviceNameFuzz.cpp "${lib}/support/Errors.cpp")
se_add_test(core_values ValueTest.cpp DeviceNameTest.cpp ${name_fuzzer})
target_include_directories(core_values PRIVATE "${lib}")
target_link_libraries(core_values PRIVATE fmt::fmt)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(fuzz-device-name EXCLUDE_FROM_ALL ${name_fuzzer})
  se_configure_target(fuzz-device-name)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz-device-name PRIVATE ${sanitizers})
  target_include_directories(fuzz-device-name PRIVATE "${lib}" ..)
  target_link_libraries(fuzz-device-name PRIVATE StreamExecutor::Plugin fmt::fmt ${sanitizers})
endif()

se_add_test(core_process PER_DEVICE ProcessTest.cpp)
target_link_libraries(core_process PRIVATE se_conformance_suite)

# A sanitizer has its own malloc, and its own use of memory.
if(NOT SE_SANITIZE)
  se_add_test(core_resources PER_DEVICE ResourceTest.cpp HeapWatch.cpp)
  target_link_libraries(core_resources PRIVATE se_conformance_suite ${CMAKE_DL_LIBS})
endif()

add_test(NAME core_refused COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
  "-DINCLUDE=${PROJECT_SOURCE_DIR}/streamexecutor/include"
  "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/Refused.cxx"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckRefused.cmake")
