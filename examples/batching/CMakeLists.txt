if(SE_HAVE_COMPILER)
  se_add_example(batching batching.cpp)
  se_add_kernels(batching springs.cu)
endif()
