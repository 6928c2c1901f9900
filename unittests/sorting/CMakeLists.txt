include(../support/Tests.cmake)

se_add_test(sorting_tests PER_DEVICE
  CompactionTest.cpp HistogramTest.cpp LargeTest.cpp SortTest.cpp StreamsTest.cpp)
se_merge_tests(sorting_tests)

# Oclgrind runs the kernels' forms for a GPU, but all the tests would take it minutes.
if(TEST sorting_tests.oclgrind)
  set_property(TEST sorting_tests.oclgrind APPEND PROPERTY ENVIRONMENT
    "GTEST_FILTER=*AreStable*:*CopyAllSome*:*SumALongRun*:*CountEveryElement*")
endif()

# The plugin that examples/plugin makes, as unittests/plugins builds it.
add_test(NAME sorting_tests.example COMMAND sorting_tests --device example)
set_tests_properties(sorting_tests.example PROPERTIES LABELS plugin TIMEOUT 600
  ENVIRONMENT "SE_PLUGIN_PATH=${PROJECT_BINARY_DIR}/test-plugins/good")
