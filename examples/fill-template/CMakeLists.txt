if(SE_HAVE_COMPILER)
  se_add_example(fill-template fill.cpp)
  se_add_kernels(fill-template fill.cu KERNELS "fillVectors=fill<float3>")
endif()
