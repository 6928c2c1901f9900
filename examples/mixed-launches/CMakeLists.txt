if(TARGET se_platform_cuda AND SE_HAVE_NVCC)
  se_add_example(mixed-launches mixed-launches.cu PLATFORMS cuda)
endif()
