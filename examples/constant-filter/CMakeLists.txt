se_add_example(constant-filter filter.cpp)
