se_add_example(fill-template fill.cpp)
