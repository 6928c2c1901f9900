if(SE_HAVE_COMPILER)
  se_add_example(heat-graph heat-graph.cpp)
  se_add_kernels(heat-graph rod.cu)
endif()
