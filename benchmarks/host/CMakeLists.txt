find_package(OpenMP QUIET COMPONENTS CXX)
find_package(TBB CONFIG QUIET)
if(NOT TARGET se_platform_host OR NOT TARGET OpenMP::OpenMP_CXX)
  message(STATUS "Leaving out the host benchmarks: they need the host platform and OpenMP")
  return()
endif()

se_add_benchmark(host CudaBenchmark.cpp OpenMpLoop.cpp RuntimeBenchmark.cpp)
target_link_libraries(se-bench-host PRIVATE OpenMP::OpenMP_CXX TBB::tbb ${CMAKE_DL_LIBS})

# The baseline for CUDA source, from each compiler that has OpenMP. Like the kernels, it is built
# for this machine's CPU.
find_program(SE_GXX g++)
find_program(SE_CLANGXX clang++)
foreach(compiler IN ITEMS "${SE_GXX}" "${SE_CLANGXX}")
  cmake_path(GET compiler FILENAME name)
  set(command "${compiler}" -O3 -march=native -falign-loops=32 -fopenmp -shared -fPIC
    "${CMAKE_CURRENT_SOURCE_DIR}/OpenMpLoop.cpp" -o)
  execute_process(COMMAND ${command} "${CMAKE_CURRENT_BINARY_DIR}/trial.so"
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed)
    set(library "${SE_LIBRARY_DIR}/libse_openmp_${name}.so")
    add_custom_command(OUTPUT "${library}" COMMAND ${command} "${library}" DEPENDS OpenMpLoop.cpp
      VERBATIM)
    target_sources(se-bench-host PRIVATE "${library}")
  endif()
endforeach()
