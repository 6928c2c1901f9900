se_add_example(half-weights HalfWeights.cpp)
