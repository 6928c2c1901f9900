se_add_example(particles particles.cpp)
