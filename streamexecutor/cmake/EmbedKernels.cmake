# se_embed_kernels(<target> <file>... [NAMESPACE <name>] [OPTIONAL]
#                  [ARCHITECTURES <architecture>...] [OPTIONS <nvcc option>...])
#
# Builds device code into a target, ready for a MultiKernelLoaderSpec. Each file gives a header
# with one constant, in the namespace `kernels` unless NAMESPACE names another:
#
#   #include "saxpy.cu.h"   // kernels::saxpy_cu, a fatbin:   std::span<const std::byte>
#   #include "saxpy.cl.h"   // kernels::saxpy_cl, the text:   std::string_view
#
# A .cu file is compiled by nvcc with the target's include folders and definitions. ARCHITECTURES
# defaults to CMAKE_CUDA_ARCHITECTURES, then to nvcc's own choice, whose PTX runs on any newer GPU.
# Without nvcc it is an error, unless OPTIONAL is given: then the fatbin is empty. A .cl or .ptx
# file is embedded as it is. Call this in the folder that creates the target.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake")

function(se_embed_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg OPTIONAL NAMESPACE "ARCHITECTURES;OPTIONS")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "se_embed_kernels: '${target}' is not a target")
  elseif(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "se_embed_kernels: no .cu, .cl or .ptx file was given for '${target}'")
  endif()
  if(NOT arg_NAMESPACE)
    set(arg_NAMESPACE kernels)
  endif()
  if(NOT arg_ARCHITECTURES)
    set(arg_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES})
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteKernelHeader.cmake")

  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    get_target_property(taken ${target} SE_EMBEDDED_KERNELS)
    if(name IN_LIST taken)
      message(FATAL_ERROR "se_embed_kernels: '${target}' already embeds a file named ${name}")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY SE_EMBEDDED_KERNELS "${name}")

    if(name MATCHES "\\.(cl|ptx)$")
      set(form text)
      set(input "${file}")
    elseif(name MATCHES "\\.cu$")
      set(form bytes)
      set(input "")
      _se_find_nvcc()
      if(SE_NVCC)
        set(input "${folder}/${name}.fatbin")
        _se_add_nvcc_rule(${target} "${file}" "${input}"
          ARCHITECTURES ${arg_ARCHITECTURES} OPTIONS -fatbin ${arg_OPTIONS})
      elseif(arg_OPTIONAL)
        message(STATUS "nvcc was not found, so ${target} has no code from ${name}")
      else()
        message(FATAL_ERROR "se_embed_kernels: ${name} needs nvcc, which was not found. Set SE_NVCC "
          "to its path, or pass OPTIONAL to build without it")
      endif()
    else()
      message(FATAL_ERROR "se_embed_kernels: ${name} is not a .cu, .cl or .ptx file")
    endif()

    add_custom_command(OUTPUT "${folder}/${name}.h" DEPENDS ${input} "${script}"
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${input}" "-DOUTPUT=${folder}/${name}.h" "-DNAME=${name}"
        -DNAMESPACE=${arg_NAMESPACE} -DFORM=${form} -P "${script}"
      COMMENT "Embedding ${name}" VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.h")
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
