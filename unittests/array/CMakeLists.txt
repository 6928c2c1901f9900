include(../support/Tests.cmake)

se_add_test(array_tests PER_DEVICE
  BadIndexTest.cpp ConstParameterTest.cpp ErrorTest.cpp ExpressionTest.cpp HalfTest.cpp
  HandleTest.cpp IndexingTest.cpp KernelTest.cpp LargeCounts.cpp SequenceTest.cpp StatisticsTest.cpp)
se_merge_tests(array_tests)
set_source_files_properties(LargeCounts.cpp PROPERTIES COMPILE_OPTIONS -O2)
