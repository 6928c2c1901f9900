se_add_example(particles-by-cell particles-by-cell.cpp)
