if(NOT SE_HAVE_COMPILER)
  return()
endif()

se_add_test(se-builtin-tests PER_DEVICE BuiltInTest.cpp StoredFormatTest.cpp)
target_include_directories(se-builtin-tests PRIVATE include)
target_compile_definitions(se-builtin-tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:GREETING=\"a$<COMMA> b $c\">")
target_compile_options(se-builtin-tests PRIVATE -DFACTOR=3)
se_add_kernels(se-builtin-tests kernels/ways.cu BLOCKS 64 VARIABLES "secret=hidden"
  KERNELS "fillInt=fill<int>" "fill<float3>" "scaleBytes=scale(unsigned char *, int)")
se_add_kernels(se-builtin-tests kernels/shapes.cu PLATFORMS host)
se_add_kernels(se-builtin-tests kernels/library.cu PLATFORMS cuda OPTIONS --no-toolkit)

# What each release wrote, kept as it was.
foreach(version IN ITEMS 1)
  foreach(extension IN ITEMS h cpp)
    configure_file(samples/version${version}.kernels.${extension}.txt
      version${version}.kernels.${extension} COPYONLY)
  endforeach()
  target_sources(se-builtin-tests PRIVATE version${version}.kernels.cpp)
endforeach()
target_include_directories(se-builtin-tests SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

set(compiler "${SE_HAVE_COMPILER}")
if(TARGET "${compiler}")
  set(compiler "$<TARGET_FILE:${compiler}>")
endif()
# The compiler's own include folders, as they are on a machine with no CUDA toolkit.
set(plain_headers "\"-nostdinc\"")
foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  if(folder STREQUAL "/usr/include" OR NOT EXISTS "${folder}/vector_functions.h")
    string(APPEND plain_headers ",\"-isystem${folder}\"")
  endif()
endforeach()
se_add_test(se-embed-tests EmbedTest.cpp)
target_link_libraries(se-embed-tests PRIVATE StreamExecutor::Kit)
target_compile_definitions(se-embed-tests PRIVATE COMPILER="${compiler}" CXX="${CMAKE_CXX_COMPILER}"
  NVCC="$<$<BOOL:${SE_NVCC}>:${SE_NVCC}>" ROOT="${PROJECT_SOURCE_DIR}"
  "PLAIN_HEADERS=${plain_headers}")
