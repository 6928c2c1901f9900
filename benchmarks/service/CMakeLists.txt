se_add_benchmark(service ServiceBenchmark.cpp)
