add_library(se_null_platform MODULE NullPlatform.cpp)
se_configure_target(se_null_platform)
target_link_libraries(se_null_platform PRIVATE StreamExecutor::Plugin)
# Out of the plugin folder, so that only this benchmark sees it.
set_target_properties(se_null_platform PROPERTIES OUTPUT_NAME se_platform_null)

se_add_program(se-timed-launches TimedLaunches.cpp)

se_add_benchmark(core CoreBenchmark.cpp TraceBenchmark.cpp)
add_dependencies(se-bench-core se_null_platform se-timed-launches)
