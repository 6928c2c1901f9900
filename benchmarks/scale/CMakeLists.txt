se_add_benchmark(scale ScaleBenchmark.cpp)
