if(SE_HAVE_COMPILER)
  se_add_example(softmax Softmax.cpp)
  se_add_kernels(softmax softmax.cu)
endif()
