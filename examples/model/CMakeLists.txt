se_add_example(model model.cpp)
