if(NOT SE_WITH_OPENCL)
  return()
endif()
if(NOT OpenCL_FOUND)
  message(STATUS "Leaving out the OpenCL platform: its headers and loader were not found "
                 "(ocl-icd-opencl-dev)")
  return()
endif()

se_add_platform(opencl
  Context.cpp Copy.cpp Device.cpp Flusher.cpp Interop.cpp Kernel.cpp Launch.cpp Memory.cpp
  Module.cpp Platform.cpp Status.cpp Stream.cpp Svm.cpp)
target_link_libraries(se_platform_opencl PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
