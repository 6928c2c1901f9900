# How test programs are built and run. Any folder may include this file.
include_guard(GLOBAL)

# Tests compile several times faster unoptimised, and their speed is not measured.
function(se_configure_test_code target)
  se_configure_target(${target})
  target_compile_options(${target} PRIVATE -O0)
endfunction()

# se_add_test_program(<target> <source>...): a GoogleTest program with the support library, whose
# main function it uses unless it has its own.
function(se_add_test_program target)
  add_executable(${target} ${ARGN})
  se_configure_test_code(${target})
  target_link_libraries(${target} PRIVATE se_test_support)
  add_dependencies(${target} se_platforms)
endfunction()

# With SE_UNITY_BUILD, compiles the target's *Test.cpp files as one translation unit, which pays
# once for GoogleTest's headers and templates. Their private names must differ.
function(se_merge_tests target)
  if(SE_UNITY_BUILD)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "Test\\.cpp$")
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP tests)
  endif()
endfunction()

# Runs <target> on the one OpenCL driver in <library>, whatever else is installed.
function(se_test_on_opencl target driver library)
  set(vendors "${PROJECT_BINARY_DIR}/opencl-vendors/${driver}/")
  file(CONFIGURE OUTPUT "${vendors}${driver}.icd" CONTENT "${library}\n")
  add_test(NAME ${target}.${driver} COMMAND ${target} --device opencl)
  # Oclgrind prints a kernel's bad access and carries on.
  set_tests_properties(${target}.${driver} PROPERTIES LABELS ${driver} TIMEOUT 600
    ENVIRONMENT "OCL_ICD_VENDORS=${vendors};OCL_ICD_FILENAMES="
    FAIL_REGULAR_EXPRESSION "Invalid (read|write) of size;OCLGRIND FATAL ERROR")
endfunction()

# Sets `result` to the library of an installed OpenCL driver, such as pocl, or to nothing.
function(se_find_opencl_driver result driver)
  set(library "")
  set(entry /etc/OpenCL/vendors/${driver}.icd)
  if(EXISTS ${entry})
    file(STRINGS ${entry} library LIMIT_COUNT 1)
  elseif("$ENV{OCL_ICD_FILENAMES}" MATCHES "[^:]*${driver}[^:]*")
    set(library "${CMAKE_MATCH_0}")
  endif()
  if(driver STREQUAL "nvidia" AND NOT EXISTS /dev/nvidiactl)
    set(library "")
  endif()
  set(${result} "${library}" PARENT_SCOPE)
endfunction()

# se_test_on_devices(<target>): the CTest entries <target>.host and .cuda, and for OpenCL .pocl,
# .nvidia and .oclgrind, for those that this machine has. Each has that name as a label.
function(se_test_on_devices target)
  set(platforms host)
  if(TARGET se_platform_cuda AND EXISTS /dev/nvidiactl)
    list(APPEND platforms cuda)
  endif()
  foreach(platform IN LISTS platforms)
    add_test(NAME ${target}.${platform} COMMAND ${target} --device ${platform})
    set_tests_properties(${target}.${platform} PROPERTIES LABELS ${platform} TIMEOUT 600)
  endforeach()
  se_test_on_opencl_drivers(${target})
endfunction()

# The last three of those alone.
function(se_test_on_opencl_drivers target)
  if(NOT TARGET se_platform_opencl)
    return()
  endif()
  foreach(driver IN ITEMS pocl nvidia)
    se_find_opencl_driver(library ${driver})
    if(library)
      se_test_on_opencl(${target} ${driver} "${library}")
    endif()
  endforeach()
  find_library(SE_OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)
  if(SE_OCLGRIND_ICD)
    se_test_on_opencl(${target} oclgrind "${SE_OCLGRIND_ICD}")
  endif()
endfunction()

# se_add_test(<target> [PER_DEVICE] <source>...): a test program and its CTest entry, or with
# PER_DEVICE the entries of se_test_on_devices.
function(se_add_test target)
  cmake_parse_arguments(arg PER_DEVICE "" "" ${ARGN})
  se_add_test_program(${target} ${arg_UNPARSED_ARGUMENTS})
  if(arg_PER_DEVICE)
    se_test_on_devices(${target})
  else()
    add_test(NAME ${target} COMMAND ${target})
    set_tests_properties(${target} PROPERTIES TIMEOUT 600)
  endif()
endfunction()
