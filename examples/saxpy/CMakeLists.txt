se_add_example(saxpy saxpy.cpp)
