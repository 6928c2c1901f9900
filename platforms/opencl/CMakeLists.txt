if(NOT SE_WITH_OPENCL)
  return()
endif()
if(NOT OpenCL_FOUND)
  message(STATUS "Leaving out the OpenCL platform: its headers and loader were not found "
                 "(ocl-icd-opencl-dev)")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS compiler/*.cpp runtime/*.cpp)
se_add_platform(opencl Platform.cpp ${sources})
se_embed_text(se_platform_opencl device/Prelude.cl)
target_compile_options(se_platform_opencl PRIVATE -fno-plt)
target_link_libraries(se_platform_opencl PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
