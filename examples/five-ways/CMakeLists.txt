if(SE_HAVE_COMPILER)
  se_add_example(five-ways five-ways.cpp)
  se_add_kernels(five-ways vectors.cu)
endif()
