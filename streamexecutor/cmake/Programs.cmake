# This project's own programs: tools, tests, examples and benchmarks.

# SE_HAVE_NVCC says whether programs may have .cu sources. nvcc takes C++20 from CUDA 12.
set(SE_HAVE_NVCC OFF)
if(CUDAToolkit_FOUND AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12)
  _se_find_nvcc()
  if(SE_NVCC)
    set(SE_HAVE_NVCC ON)
  endif()
endif()
set(SE_CUDA_ARCHITECTURES "75-virtual;90" CACHE STRING
  "What the .cu sources of tests, examples and benchmarks are compiled for")

# se_add_cuda_sources(<target> <file>... [OPTIONS <nvcc option>...]): compiles host and device code
# into the target, and links the CUDA runtime. Needs SE_HAVE_NVCC.
function(se_add_cuda_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  if(NOT SE_HAVE_NVCC)
    message(FATAL_ERROR "${target} has .cu sources, so it must be inside if(SE_HAVE_NVCC)")
  endif()
  set(flags -c -std=c++20 $<IF:$<CONFIG:Release,RelWithDebInfo>,-O2,-O0>
    -Xcompiler=-fPIC,-Wall,-Wextra,-Wno-restrict)
  if(SE_WARNINGS_AS_ERRORS)
    list(APPEND flags -Werror=all-warnings)
  endif()
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.cuda/${name}.o")
    _se_add_nvcc_rule(${target} "${file}" "${object}"
      ARCHITECTURES ${SE_CUDA_ARCHITECTURES} OPTIONS ${flags} ${arg_OPTIONS})
    target_sources(${target} PRIVATE "${object}")
  endforeach()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PRIVATE CUDA::cudart_static)
endfunction()

# se_add_program(<target> <source>...): a program that links the library.
function(se_add_program target)
  set(sources ${ARGN})
  set(cuda_sources ${ARGN})
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
  list(FILTER cuda_sources INCLUDE REGEX "\\.cu$")
  add_executable(${target} ${sources})
  se_configure_target(${target})
  target_link_libraries(${target} PRIVATE StreamExecutor::StreamExecutor Threads::Threads)
  add_dependencies(${target} se_platforms)
  if(cuda_sources)
    se_add_cuda_sources(${target} ${cuda_sources})
  endif()
endfunction()

# Sets `result` to whether the platform is built and this machine has a driver for it.
function(se_has_driver result platform)
  set(driver ON)
  if(platform STREQUAL "opencl")
    file(GLOB driver /etc/OpenCL/vendors/*.icd)
  elseif(platform STREQUAL "cuda")
    file(GLOB driver /dev/nvidiactl /dev/dxg)
  endif()
  if(driver AND TARGET se_platform_${platform})
    set(${result} ON PARENT_SCOPE)
  else()
    set(${result} OFF PARENT_SCOPE)
  endif()
endfunction()

# se_add_example(<name> <source>... [PLATFORMS <platform>...] [ARGUMENTS <argument>...])
# The program bin/<name>, and a test example.<name>.<platform> for each platform with a driver.
function(se_add_example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PLATFORMS;ARGUMENTS")
  se_add_program(${name} ${arg_UNPARSED_ARGUMENTS})
  if(NOT arg_PLATFORMS)
    set(arg_PLATFORMS host opencl cuda)
  endif()
  foreach(platform IN LISTS arg_PLATFORMS)
    se_has_driver(present ${platform})
    if(present)
      add_test(NAME example.${name}.${platform} COMMAND ${name} ${arg_ARGUMENTS})
      set_tests_properties(example.${name}.${platform} PROPERTIES LABELS example TIMEOUT 120
        ENVIRONMENT "SE_DEVICE=${platform};SE_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
    endif()
  endforeach()
endfunction()

# se_add_benchmark(<name> <source>...): the program bin/se-bench-<name>, with the harness and its
# main function. The target se_benchmarks builds them all.
function(se_add_benchmark name)
  se_add_program(se-bench-${name} ${ARGN})
  target_link_libraries(se-bench-${name} PRIVATE se_benchmark_support)
  add_dependencies(se_benchmarks se-bench-${name})
endfunction()
if(SE_BUILD_BENCHMARKS)
  add_custom_target(se_benchmarks)
endif()
