include(../support/Tests.cmake)

# The translator needs no OpenCL, so it is tested even where the platform is not built.
if(NOT TARGET se_opencl_translate)
  add_subdirectory("${PROJECT_SOURCE_DIR}/platforms/opencl/translate" translate)
endif()
