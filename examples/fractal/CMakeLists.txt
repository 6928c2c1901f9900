se_add_example(fractal fractal.cpp)
