if(SE_HAVE_COMPILER)
  se_add_example(service service.cpp)
  se_add_kernels(service weights.cu)
endif()
