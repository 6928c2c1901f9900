se_add_example(service service.cpp)
