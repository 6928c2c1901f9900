include(../support/Tests.cmake)

se_add_test(array_tests PER_DEVICE
  ConstParameterTest.cpp ErrorTest.cpp ExpressionTest.cpp HalfTest.cpp HandleTest.cpp
  KernelTest.cpp)
se_merge_tests(array_tests)
