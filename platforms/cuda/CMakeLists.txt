if(NOT SE_WITH_CUDA)
  message(STATUS "Leaving out the cuda platform: SE_WITH_CUDA is off")
  return()
elseif(NOT CUDAToolkit_FOUND OR CUDAToolkit_VERSION VERSION_LESS 12.4)
  message(STATUS "Leaving out the cuda platform: no CUDA toolkit 12.4 or later was found")
  return()
endif()

# The part that needs no driver, which tests link.
add_library(se_cuda_code STATIC Binary.cpp Ptx.cpp)
se_configure_target(se_cuda_code)
target_include_directories(se_cuda_code PUBLIC "${PROJECT_SOURCE_DIR}/platforms")
target_include_directories(se_cuda_code SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(se_cuda_code PUBLIC StreamExecutor::Plugin fmt::fmt ${CMAKE_DL_LIBS})

se_add_platform(cuda
  Device.cpp Driver.cpp Graph.cpp Interop.cpp Launch.cpp Memory.cpp Module.cpp Platform.cpp
  Status.cpp Stream.cpp)
target_link_libraries(se_platform_cuda PRIVATE se_cuda_code)
