if(SE_HAVE_COMPILER)
  se_add_example(half-weights HalfWeights.cpp)
  se_add_kernels(half-weights product.cu)
endif()
