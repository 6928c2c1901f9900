if(NOT SE_WITH_OPENCL)
  return()
endif()
if(NOT OpenCL_FOUND)
  message(STATUS "Leaving out the OpenCL platform: its headers and loader were not found "
                 "(ocl-icd-opencl-dev)")
  return()
endif()

add_subdirectory(translate)

se_add_platform(opencl
  Context.cpp Copy.cpp Device.cpp Flusher.cpp GridWidths.cpp Interop.cpp Kernel.cpp Launch.cpp
  Memory.cpp Module.cpp Platform.cpp QueuePool.cpp Slabs.cpp Status.cpp Stream.cpp Svm.cpp
  Compiler.cpp Declarations.cpp Functions.cpp Options.cpp Probes.cpp Program.cpp Symbols.cpp
  Types.cpp Unit.cpp UnitDescription.cpp)
se_embed_text(se_platform_opencl Prelude.cl)
target_compile_options(se_platform_opencl PRIVATE -fno-plt)
target_link_libraries(se_platform_opencl PRIVATE
  se_opencl_translate se_platform_common OpenCL::OpenCL ${CMAKE_DL_LIBS})
