# Also used by se-bench-batching, on the GPU.
add_library(se_transformer STATIC DeviceDecoder.cpp Model.cpp)
se_configure_target(se_transformer)
target_include_directories(se_transformer PUBLIC ..)
target_link_libraries(se_transformer PUBLIC StreamExecutor::StreamExecutor)

find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT TARGET se_platform_host OR NOT TARGET OpenMP::OpenMP_CXX)
  message(STATUS "Leaving out the transformer on the host: it needs the host platform and OpenMP")
  return()
endif()

se_add_benchmark(transformer TransformerBenchmark.cpp OpenMpDecoder.cpp)
se_embed_text(se-bench-transformer Transformer.cu)
target_link_libraries(se-bench-transformer PRIVATE se_transformer OpenMP::OpenMP_CXX)
# Like the kernels, the baseline is built for this machine's CPU.
set_source_files_properties(OpenMpDecoder.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
