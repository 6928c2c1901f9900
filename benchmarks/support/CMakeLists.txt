find_package(benchmark REQUIRED)

add_library(se_benchmark_support STATIC Comparison.cpp Main.cpp)
se_configure_target(se_benchmark_support)
target_include_directories(se_benchmark_support PUBLIC ..)
target_link_libraries(se_benchmark_support PRIVATE benchmark::benchmark fmt::fmt)
