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
target_include_directories(se_cuda_code PUBLIC "${PROJECT_SOURCE_DIR}/platforms")
target_include_directories(se_cuda_code SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(se_cuda_code PUBLIC StreamExecutor::Kit fmt::fmt ${CMAKE_DL_LIBS})
se_embed_text(se_cuda_code
  device/Cmath.cuh device/Float.cuh device/HalfSupport.cuh device/Library.cuh device/Limits.cuh
  device/Math.cuh device/Prelude.cuh device/Stddef.cuh device/Stdint.cuh)
# Among the places where the toolkit is looked for at run time.
list(GET CUDAToolkit_INCLUDE_DIRS 0 include_dir)
set_property(SOURCE compiler/Toolkit.cpp PROPERTY COMPILE_DEFINITIONS
  SE_CUDA_INCLUDE_DIR="${include_dir}" SE_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}"
  SE_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")

se_add_platform(cuda Platform.cpp
  batching/BatchSender.cpp batching/Batcher.cpp batching/BatcherRegistry.cpp batching/Chain.cpp
  batching/ChainBudget.cpp batching/ChainCache.cpp batching/DeadlineTimer.cpp
  batching/DeviceBatching.cpp batching/LaunchHistory.cpp batching/LaunchList.cpp
  batching/QueueDepth.cpp batching/WordKernels.cpp
  runtime/Device.cpp runtime/Event.cpp runtime/Graph.cpp runtime/Holds.cpp runtime/Interop.cpp
  runtime/Launch.cpp runtime/Memory.cpp runtime/Module.cpp runtime/Stream.cpp)
target_link_libraries(se_platform_cuda PRIVATE se_cuda_code)

# The plugin's own kernels. The driver takes the PTX as it is, but needs 0.1 s to assemble it when
# its cache is cold, so nvcc does that here if there is one.
set(words "${CMAKE_CURRENT_SOURCE_DIR}/device/Words.ptx")
set(words_folder "${CMAKE_CURRENT_BINARY_DIR}/se_platform_cuda.kernels")
set(write_header "${PROJECT_SOURCE_DIR}/streamexecutor/cmake/WriteKernelHeader.cmake")
file(MAKE_DIRECTORY "${words_folder}")
if(SE_HAVE_NVCC)
  add_custom_command(OUTPUT "${words_folder}/Words.fatbin" DEPENDS "${words}" VERBATIM
    COMMAND "${SE_NVCC}" -fatbin -arch=all-major -Wno-deprecated-gpu-targets
      -o "${words_folder}/Words.fatbin" "${words}")
  set(words "${words_folder}/Words.fatbin")
endif()
add_custom_command(OUTPUT "${words_folder}/Words.h" DEPENDS "${words}" "${write_header}" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${words}" "-DOUTPUT=${words_folder}/Words.h" -DNAME=Words
    -DNAMESPACE=streamexecutor::cuda::kernels -DFORM=bytes -P "${write_header}")
target_sources(se_platform_cuda PRIVATE "${words_folder}/Words.h")
target_include_directories(se_platform_cuda SYSTEM PRIVATE "${words_folder}")
