# A stand-in for libcuda.so.1. It stays out of the library folder, so only these tests find it.
add_library(cuda_fake_driver SHARED FakeDriver.cpp)
se_configure_test_code(cuda_fake_driver)
# Its functions are called through the driver's types, which have more parameters.
target_compile_options(cuda_fake_driver PRIVATE -fno-sanitize=undefined)
target_include_directories(cuda_fake_driver SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
set_target_properties(cuda_fake_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/driver")

se_add_test(cuda_batching_tests
  BatchingTest.cpp ChainTest.cpp FakeClock.cpp HoldingTest.cpp RefusalTest.cpp SettingsTest.cpp)
se_merge_tests(cuda_batching_tests)
target_link_libraries(cuda_batching_tests PRIVATE cuda_fake_driver)
set_tests_properties(cuda_batching_tests PROPERTIES ENVIRONMENT_MODIFICATION
  "LD_LIBRARY_PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}/driver;SE_BATCH=unset:")
if(NOT SE_SANITIZE)
  target_sources(cuda_batching_tests PRIVATE AllocationTest.cpp ../../core/HeapWatch.cpp)
  target_link_libraries(cuda_batching_tests PRIVATE ${CMAKE_DL_LIBS})
endif()
