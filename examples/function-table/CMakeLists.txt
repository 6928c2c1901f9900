se_add_example(function-table table.cpp)
