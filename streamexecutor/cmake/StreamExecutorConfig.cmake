# find_package(StreamExecutor) gives:
#   StreamExecutor::StreamExecutor   the library, for programs
#   StreamExecutor::Plugin           the headers alone, for plugins
#   StreamExecutor::Kit              those, and a static library of helpers for plugins
#   se_embed_kernels()               see EmbedKernels.cmake
if(CMAKE_VERSION VERSION_LESS 3.22)
  set(StreamExecutor_FOUND FALSE)
  set(StreamExecutor_NOT_FOUND_MESSAGE "StreamExecutor needs CMake 3.22; this is ${CMAKE_VERSION}")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/StreamExecutorTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/EmbedKernels.cmake")
