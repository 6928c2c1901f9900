se_add_example(batching batching.cpp)
