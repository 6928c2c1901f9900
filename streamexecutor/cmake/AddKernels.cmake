# se_add_kernels(<target> <file.cu>... [KERNELS [<name>=]<kernel>...] [VARIABLES [<name>=]<variable>...]
#                [ONLY] [PLATFORMS <host|opencl|cuda>...] [OPTIONS <nvcc option>...]
#                [ARCHITECTURES <architecture>...] [BLOCKS <x[,y[,z]]>...] [NAMESPACE <name>]
#                [DEPENDS <file or target>...])
#
# Builds each file's kernels into the target, with the target's include folders and definitions,
# and links the library. smooth.cu gives "smooth.kernels.h", which has kernels::smooth::load(device).
# The manual's page "Building kernels into a program" describes the arguments. Call this in the
# folder that creates the target.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake")

# Sets `result` to a target or a path, or to nothing.
function(_se_find_compiler result)
  if(NOT SE_COMPILER AND NOT "$ENV{SE_COMPILER}" STREQUAL "")
    set(SE_COMPILER "$ENV{SE_COMPILER}" CACHE FILEPATH "The se-compile that se_add_kernels runs")
  endif()
  get_property(installed GLOBAL PROPERTY SE_INSTALLED_COMPILER)
  set(${result} "" PARENT_SCOPE)
  if(SE_COMPILER)
    set(${result} "${SE_COMPILER}" PARENT_SCOPE)
  elseif(TARGET se-compile)
    set(${result} se-compile PARENT_SCOPE)
  elseif(EXISTS "${installed}")
    set(${result} "${installed}" PARENT_SCOPE)
  endif()
endfunction()

# The macros that CMAKE_CXX_FLAGS and its like give the host's compiler, such as NDEBUG.
function(_se_get_macro_flags result)
  set(all "")
  foreach(configuration "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER "CMAKE_CXX_FLAGS_${configuration}" variable)
    string(REGEX REPLACE "_$" "" variable "${variable}")
    string(REGEX REPLACE "(^| )-([DU]) +" " -\\2" flags "${${variable}}")
    separate_arguments(flags UNIX_COMMAND "${flags}")
    list(FILTER flags INCLUDE REGEX "^-[DU].")
    if(configuration)
      list(TRANSFORM flags REPLACE ">" "$<ANGLE-R>")
      list(TRANSFORM flags REPLACE ".+" "$<$<CONFIG:${configuration}>:\\0>")
    endif()
    list(APPEND all ${flags})
  endforeach()
  list(REMOVE_DUPLICATES all)
  set(${result} ${all} PARENT_SCOPE)
endfunction()

# Writes the target's flags for the preprocessor, one on each line. A command could not have those
# that are for C++ alone.
function(_se_write_target_flags file target)
  _se_get_target_flags(flags ${target})
  _se_get_macro_flags(macros)
  set(options "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,^-[DUI].>")
  list(JOIN flags "$<SEMICOLON>" flags)
  list(JOIN macros "\n" macros)
  file(GENERATE OUTPUT "${file}" CONTENT "$<JOIN:${flags},\n>\n${macros}\n$<JOIN:${options},\n>\n"
    CONDITION "$<COMPILE_LANGUAGE:CXX>" TARGET ${target})
endfunction()

# Turns the caller's arg_... into se-compile's options.
function(_se_get_embedding_options result)
  _se_find_nvcc()
  set(options --nvcc=none)
  if(SE_NVCC)
    set(options "--nvcc=${SE_NVCC}")
  endif()
  if(NOT arg_ARCHITECTURES)
    set(arg_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES})
  endif()
  _se_get_architecture_flags(architectures ${arg_ARCHITECTURES})
  list(JOIN arg_PLATFORMS "," arg_PLATFORMS)
  list(TRANSFORM arg_PLATFORMS PREPEND --platforms=)
  list(TRANSFORM arg_KERNELS PREPEND --kernel=)
  list(TRANSFORM arg_VARIABLES PREPEND --global=)
  list(TRANSFORM arg_BLOCKS PREPEND --block=)
  list(TRANSFORM arg_NAMESPACE PREPEND --namespace=)
  if(arg_ONLY)
    list(APPEND options --only-exports)
  endif()
  list(APPEND options ${architectures} ${arg_PLATFORMS} ${arg_KERNELS} ${arg_VARIABLES} ${arg_BLOCKS}
    ${arg_NAMESPACE} ${arg_OPTIONS})
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

function(se_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg ONLY NAMESPACE
    "KERNELS;VARIABLES;PLATFORMS;OPTIONS;ARCHITECTURES;BLOCKS;DEPENDS")
  set(files ${arg_UNPARSED_ARGUMENTS})
  list(LENGTH files count)
  _se_find_compiler(compiler)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "se_add_kernels: '${target}' is not a target")
  elseif(count EQUAL 0)
    message(FATAL_ERROR "se_add_kernels: no .cu file was given for '${target}'")
  elseif(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "se_add_kernels: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
  elseif(count GREATER 1 AND (arg_KERNELS OR arg_VARIABLES))
    message(FATAL_ERROR "se_add_kernels: KERNELS and VARIABLES are about one file, and ${count} "
      "were given. Call it once for each file")
  elseif(NOT compiler)
    message(FATAL_ERROR "se_add_kernels needs se-compile, and this StreamExecutor has none. Build "
      "it with libclang-19-dev, libclang-cpp19-dev, llvm-19-dev, liblld-19-dev and libsleef-dev "
      "installed, or set SE_COMPILER to the path of one")
  endif()
  get_target_property(home ${target} SOURCE_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "se_add_kernels: call it in ${home}, which creates '${target}'")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    string(APPEND folder "/$<CONFIG>")
  endif()
  _se_get_embedding_options(options)
  foreach(file IN LISTS files)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file FILENAME name)
    cmake_path(GET file STEM LAST_ONLY stem)
    get_target_property(taken ${target} SE_ADDED_KERNELS)
    if(NOT name MATCHES "\\.[cC][uU]$")
      message(FATAL_ERROR "se_add_kernels: ${name} is not a .cu file")
    elseif(stem IN_LIST taken)
      message(FATAL_ERROR "se_add_kernels: '${target}' already has a file named ${name}")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY SE_ADDED_KERNELS "${stem}")
    set(base "${folder}/${stem}.kernels")
    _se_write_target_flags("${base}.flags" ${target})
    add_custom_command(OUTPUT "${base}.cpp" "${base}.h" DEPFILE "${base}.d"
      DEPENDS "${file}" "${base}.flags" "${compiler}" ${arg_DEPENDS}
      COMMAND "${compiler}" --embed "${file}" -o "${base}.cpp" -MF "${base}.d" "@${base}.flags"
        "${options}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Building the kernels of ${name}" COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${base}.cpp" "${base}.h")
  endforeach()
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # target_link_libraries would bind the user's own calls to one of its two forms.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES StreamExecutor::StreamExecutor)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES StreamExecutor::StreamExecutor)
endfunction()
