include(../support/Tests.cmake)

se_add_test(observe PER_DEVICE ObserveTest.cpp)
target_link_libraries(observe PRIVATE se_conformance_suite)
