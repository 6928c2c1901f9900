if(SE_HAVE_COMPILER)
  se_add_example(particles particles.cpp)
  se_add_kernels(particles gravity.cu)
endif()
