# Runs nvcc without enabling CMake's CUDA language, so a project stays plain C++.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22...3.31)

# Sets SE_NVCC to the compiler, or to a false value.
function(_se_find_nvcc)
  find_program(SE_NVCC NAMES ${CMAKE_CUDA_COMPILER} nvcc DOC "The CUDA compiler"
    HINTS "${CUDAToolkit_BIN_DIR}" "${CUDAToolkit_ROOT}/bin" "$ENV{CUDA_PATH}/bin"
    PATHS /usr/local/cuda/bin)
endfunction()

# Turns a list in the form of CMAKE_CUDA_ARCHITECTURES into nvcc's flags.
function(_se_get_architecture_flags result)
  set(flags "")
  foreach(entry IN LISTS ARGN)
    if(entry MATCHES "^(all|all-major|native)$")
      list(APPEND flags -arch=${entry})
    elseif(entry MATCHES "^([0-9]+[af]?)(-real|-virtual)?$")
      set(number ${CMAKE_MATCH_1})
      set(only "${CMAKE_MATCH_2}")
      if(NOT only STREQUAL "-virtual")
        list(APPEND flags -gencode=arch=compute_${number},code=sm_${number})
      endif()
      if(NOT only STREQUAL "-real")
        list(APPEND flags -gencode=arch=compute_${number},code=compute_${number})
      endif()
    elseif(entry)
      message(FATAL_ERROR "'${entry}' is no CUDA architecture; write 90, 90-real, 90-virtual, "
        "all, all-major or native")
    endif()
  endforeach()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# Sets `result` to -I and -D options for the target's own. Use it with COMMAND_EXPAND_LISTS.
function(_se_get_target_flags result target)
  # /usr/include must stay behind the toolkit's own folders.
  set(folders "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^/usr/include$>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(${result} "$<$<BOOL:${folders}>:-I$<JOIN:${folders},$<SEMICOLON>-I>>"
    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>" PARENT_SCOPE)
endfunction()

# Adds the rule that compiles `input` with the include folders and definitions of `target`.
function(_se_add_nvcc_rule target input output)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "ARCHITECTURES;OPTIONS")
  _se_get_architecture_flags(architectures ${arg_ARCHITECTURES})
  _se_get_target_flags(from_target ${target})
  cmake_path(GET output PARENT_PATH folder)
  cmake_path(GET input FILENAME name)
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${output}" DEPENDS "${input}" DEPFILE "${output}.d"
    COMMAND "${SE_NVCC}" ${architectures} ${arg_OPTIONS}
      "${from_target}"
      -MD -MF "${output}.d" -o "${output}" "${input}"
    COMMENT "Compiling ${name} with nvcc" COMMAND_EXPAND_LISTS VERBATIM)
endfunction()
