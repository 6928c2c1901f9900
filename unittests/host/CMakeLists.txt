if(NOT TARGET se_platform_host)
  return()
endif()
include(../support/Tests.cmake)

set(kernels "SE_KERNELS=\"${CMAKE_CURRENT_SOURCE_DIR}/kernels\"")
find_program(SE_GXX g++)
find_program(SE_CLANGXX clang++)
set(compilers)
foreach(compiler IN ITEMS "${SE_GXX}" "${SE_CLANGXX}")
  if(compiler)
    list(APPEND compilers "\"${compiler}\"")
  endif()
endforeach()
if(NOT compilers)
  set(compilers "\"${CMAKE_CXX_COMPILER}\"")
endif()
# With SE_HOST_CXX empty, se-compile is used.
list(APPEND compilers "\"\"")
list(JOIN compilers "," compilers)

se_add_test(host_tests CallsFromKernelsTest.cpp CompilerTest.cpp CudaTest.cpp OptimisedTest.cpp
  RuntimeTest.cpp WaitingThreadsTest.cpp)
set_source_files_properties(OptimisedTest.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_compile_definitions(host_tests PRIVATE "${kernels}" "SE_COMPILERS=${compilers}")
target_compile_options(host_tests PRIVATE -Wno-psabi)
set_tests_properties(host_tests PROPERTIES LABELS host)

if(SE_SANITIZE)
  target_compile_definitions(host_tests PRIVATE SE_SANITIZED)
  return()
endif()

# The debugging that docs/host.md describes, with the library as it is released.
set(environment SE_POOL=0 "SE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache"
  "SE_HOST_CXX=${CMAKE_CXX_COMPILER}")

find_program(SE_GDB gdb)
if(SE_GDB)
  se_add_program(host_debugged Debugged.cpp)
  target_compile_definitions(host_debugged PRIVATE "${kernels}")
  add_test(NAME host_gdb COMMAND "${SE_GDB}" -nx -batch -iex "set debuginfod enabled off"
    -ex "set breakpoint pending on" -ex "break Overrun.cu:5 if threadIdx.x == 7" -ex run
    -ex "print i" --args $<TARGET_FILE:host_debugged> 10 -G)
  set_tests_properties(host_gdb PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 120
    PASS_REGULAR_EXPRESSION "Overrun.cu:5\n5[\t ]+out.i. = i;\n.1 = 7")
endif()

include(CheckLinkerFlag)
set(CMAKE_REQUIRED_FLAGS -fsanitize=address)
check_linker_flag(CXX -fsanitize=address SE_HAVE_ASAN)
if(SE_HAVE_ASAN)
  se_add_program(host_sanitized Debugged.cpp)
  target_compile_definitions(host_sanitized PRIVATE "${kernels}")
  target_link_options(host_sanitized PRIVATE -fsanitize=address)
  add_test(NAME host_asan_clean COMMAND host_sanitized 10 "-g -fsanitize=address")
  add_test(NAME host_asan_overrun COMMAND host_sanitized 11 "-g -fsanitize=address")
  set_tests_properties(host_asan_clean host_asan_overrun PROPERTIES
    ENVIRONMENT "${environment}" TIMEOUT 120)
  set_tests_properties(host_asan_overrun PROPERTIES
    PASS_REGULAR_EXPRESSION "SUMMARY: AddressSanitizer: heap-buffer-overflow [^\n]*Overrun.cu:5")
endif()
