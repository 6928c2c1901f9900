se_add_example(conjugate-gradients conjugate-gradients.cpp)
