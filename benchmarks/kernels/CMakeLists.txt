if(NOT TARGET se_platform_host)
  return()
endif()

se_add_benchmark(kernels
  KernelBenchmark.cpp Launch.cpp Random.cpp Integers.cpp Loops.cpp Reductions.cpp Tiles.cpp)
se_embed_text(se-bench-kernels
  Integers.cu Integers.cl Loops.cu Reductions.cu Reductions.cl Tiles.cu Tiles.cl)

if(SE_HAVE_COMPILER)
  target_sources(se-bench-kernels PRIVATE BuiltIn.cpp)
  target_link_libraries(se-bench-kernels PRIVATE StreamExecutor::Kit)
  se_add_kernels(se-bench-kernels Integers.cu Loops.cu Reductions.cu Tiles.cu PLATFORMS host)
endif()
