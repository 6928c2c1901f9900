if(NOT TARGET se_platform_opencl)
  return()
endif()

se_add_benchmark(opencl Compile.cpp Copy.cpp Launch.cpp RawDevice.cpp)
target_link_libraries(se-bench-opencl PRIVATE OpenCL::OpenCL)
