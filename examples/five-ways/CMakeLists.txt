se_add_example(five-ways five-ways.cpp)
