include(../support/Tests.cmake)

se_add_test(array_tests PER_DEVICE ExpressionTest.cpp HandleTest.cpp KernelTest.cpp)
