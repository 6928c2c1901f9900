se_add_example(k-means k-means.cpp)
