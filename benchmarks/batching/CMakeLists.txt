if(NOT TARGET se_platform_cuda OR NOT SE_HAVE_NVCC)
  return()
endif()
# Not part of se-bench-cuda, which takes raw addresses and so ends batching in its process.
add_library(se_twin_streams STATIC TwinStreams.cpp)
se_configure_target(se_twin_streams)
target_link_libraries(se_twin_streams PUBLIC StreamExecutor::StreamExecutor se_cuda_code)
se_embed_kernels(se_twin_streams Updates.cu ARCHITECTURES ${SE_CUDA_ARCHITECTURES})

se_add_program(se-time-first-launches TimeFirstLaunches.cpp)
target_link_libraries(se-time-first-launches PRIVATE se_twin_streams)

se_add_benchmark(batching
  DeadlineBenchmark.cpp HeatBenchmark.cpp LoopBenchmark.cpp TransformerBenchmark.cpp)
target_link_libraries(se-bench-batching PRIVATE se_transformer se_twin_streams)
target_compile_definitions(se-bench-batching PRIVATE
  SE_TIME_FIRST_LAUNCHES="$<TARGET_FILE_NAME:se-time-first-launches>")
add_dependencies(se-bench-batching se-time-first-launches)
se_embed_kernels(se-bench-batching ../transformer/Transformer.cu
  ARCHITECTURES ${SE_CUDA_ARCHITECTURES})
