# Each .cu file in these folders tests the part of streamexecutor/compiler that it is named after.
# Check.cmake describes their comments. They expect x86-64's instructions.
if(TARGET se-compile AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  execute_process(COMMAND "${SE_LLVM_CONFIG}" --bindir OUTPUT_VARIABLE folder
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_program(SE_FILECHECK FileCheck HINTS "${folder}")
  if(SE_FILECHECK)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
      frontend/*.cu passes/*.cu vector/*.cu cpu/*.cu opencl/*.cu bitcode/*.cu)
    if(SE_HAVE_NVCC)
      list(APPEND files ptx/BackEnd.cu)
    endif()
  else()
    set(files)
    message(STATUS "Leaving out the tests of se-compile's passes: they need LLVM's FileCheck")
  endif()
  foreach(file IN LISTS files)
    string(REGEX REPLACE "(.*)/(.*)\\.cu" "compiler.\\1.\\2" name "${file}")
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=$<TARGET_FILE:se-compile>"
      "-DCHECKER=${SE_FILECHECK}" "-DFILE=${CMAKE_CURRENT_SOURCE_DIR}/${file}"
      "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/${name}.txt" -P "${CMAKE_CURRENT_SOURCE_DIR}/Check.cmake")
    set_tests_properties(${name} PROPERTIES LABELS compiler TIMEOUT 120)
  endforeach()
endif()

# This is built even without se-compile, since SE_COMPILER may name one that was built elsewhere.
if(NOT TARGET se_platform_host)
  return()
endif()
include(../support/Tests.cmake)

se_add_test_program(compiler_tests KernelsTest.cpp RoutesTest.cpp)
se_merge_tests(compiler_tests)
se_embed_text(compiler_tests kernels/Arithmetic.cu kernels/IdleLanes.cu kernels/Waiting.cu)
target_compile_definitions(compiler_tests PRIVATE
  "SE_BUILT_COMPILER=\"$<$<TARGET_EXISTS:se-compile>:$<TARGET_FILE:se-compile>>\""
  "SE_LIBRARY=\"$<TARGET_SONAME_FILE:streamexecutor>\"")

set(platforms host)
if(TARGET se_platform_cuda AND EXISTS /dev/nvidiactl)
  list(APPEND platforms cuda)
endif()
foreach(platform IN LISTS platforms)
  add_test(NAME compiler_tests.${platform} COMMAND compiler_tests --device ${platform})
  set_tests_properties(compiler_tests.${platform} PROPERTIES LABELS "${platform};compiler"
    TIMEOUT 600)
endforeach()
se_test_on_opencl_drivers(compiler_tests)
