if(NOT SE_WITH_CUDA)
  message(STATUS "Leaving out the cuda platform: SE_WITH_CUDA is off")
  return()
elseif(NOT CUDAToolkit_FOUND OR CUDAToolkit_VERSION VERSION_LESS 12.4)
  message(STATUS "Leaving out the cuda platform: no CUDA toolkit 12.4 or later was found")
  return()
endif()

# What tests and benchmarks link too: the driver's loader, and all that works without a GPU.
add_library(se_cuda_code STATIC
  compiler/Binary.cpp compiler/Compiler.cpp compiler/JitLink.cpp compiler/Nvrtc.cpp
  compiler/Ptx.cpp compiler/Toolkit.cpp runtime/Driver.cpp runtime/Status.cpp)
se_configure_target(se_cuda_code)
target_include_directories(se_cuda_code SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(se_cuda_code PUBLIC se_platform_common fmt::fmt ${CMAKE_DL_LIBS})
se_embed_text(se_cuda_code
  device/Cmath.cuh device/Float.cuh device/Library.cuh device/Limits.cuh device/Math.cuh
  device/Prelude.cuh device/Stddef.cuh device/Stdint.cuh ../common/device/MathMacros.cuh)
# Among the places where the toolkit is looked for at run time.
list(GET CUDAToolkit_INCLUDE_DIRS 0 include_dir)
set_property(SOURCE compiler/Toolkit.cpp PROPERTY COMPILE_DEFINITIONS
  SE_CUDA_INCLUDE_DIR="${include_dir}" SE_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}"
  SE_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")

se_add_platform(cuda Platform.cpp
  runtime/Device.cpp runtime/Event.cpp runtime/Graph.cpp runtime/Holds.cpp runtime/Interop.cpp
  runtime/Launch.cpp runtime/Memory.cpp runtime/Module.cpp runtime/Stream.cpp)
target_link_libraries(se_platform_cuda PRIVATE se_cuda_code)
