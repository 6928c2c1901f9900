if(TARGET se_platform_cuda AND TARGET CUDA::cublas AND TARGET CUDA::cudart_static)
  se_add_example(cublas-product cublas-product.cpp PLATFORMS cuda)
  target_link_libraries(cublas-product PRIVATE CUDA::cublas CUDA::cudart_static)
endif()
