# The libFuzzer programs, each with an instrumented copy of only the code that it runs.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "SE_BUILD_FUZZERS needs clang; configure a new folder with CXX=clang++")
endif()

function(se_instrument target)
  se_configure_target(${target})
  target_compile_options(${target} PRIVATE -O1 -gline-tables-only -fno-omit-frame-pointer
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
  target_link_libraries(${target} PRIVATE se_fuzz_settings)
endfunction()

# se_add_fuzzed_code(<name> <folder> <pattern>...): se_fuzzed_<name>, from those of the folder's
# .cpp files.
function(se_add_fuzzed_code name folder)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(se_fuzzed_${name} STATIC ${sources})
  se_instrument(se_fuzzed_${name})
  set_target_properties(se_fuzzed_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# se_add_fuzzer(<name> <function> <source> <code>...): se-fuzz-<name>. Each piece of code comes
# before those that it uses.
function(se_add_fuzzer name function source)
  add_executable(se-fuzz-${name} Main.cpp ${source})
  se_instrument(se-fuzz-${name})
  target_compile_definitions(se-fuzz-${name} PRIVATE SE_FUZZ_TARGET=${function})
  target_link_options(se-fuzz-${name} PRIVATE -fsanitize=fuzzer,address,undefined)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_NAME_IF_EXISTS:se_fuzzed_\\0>" OUTPUT_VARIABLE code)
  target_link_libraries(se-fuzz-${name} PRIVATE ${code})
  add_dependencies(se_fuzzers se-fuzz-${name})
endfunction()
add_custom_target(se_fuzzers)

se_add_fuzzed_code(support "${lib}/support" Errors)
se_add_fuzzed_code(kernel "${lib}/code" Signature TypeMatch)
se_add_fuzzed_code(compile "${lib}/code" text/* cache/DiskCache cache/Hash Options)
target_include_directories(se_fuzzed_compile SYSTEM PRIVATE "${SE_XXHASH_INCLUDE_DIR}")
target_link_libraries(se_fuzzed_compile PUBLIC Iconv::Iconv)

set(kit "${PROJECT_SOURCE_DIR}/streamexecutor/kit")
se_add_fuzzed_code(kit "${kit}" *)
target_include_directories(se_fuzzed_kit PRIVATE "${kit}/..")
se_embed_text(se_fuzzed_kit "${kit}/device/Probe.cuh")
se_embed_headers(se_fuzzed_kit DeviceLibrary.inc ${SE_DEVICE_LIBRARY})
# Tracing each comparison of a character would take 40% of the time, and strings are traced anyway.
target_compile_options(se_fuzzed_kit PRIVATE -O2 -fno-sanitize-coverage=trace-cmp)

if(TARGET se_platform_cuda)
  se_add_fuzzed_code(cuda "${platforms}/cuda/compiler" Binary Ptx)
  target_include_directories(se_fuzzed_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
if(TARGET se_platform_host)
  se_add_fuzzed_code(host "${platforms}/host/compiler" Headers Lockstep Options Rewrite
    Unsupported)
  set(include "${PROJECT_SOURCE_DIR}/streamexecutor/include/streamexecutor")
  file(GLOB texts CONFIGURE_DEPENDS "${platforms}/host/device/*.cuh")
  se_embed_headers(se_fuzzed_host SystemHeaders.inc ${texts})
  se_embed_text(se_fuzzed_host "${include}/plugin/Abi.h" "${include}/detail/HostScheduler.h")
endif()
if(TARGET se_platform_opencl)
  se_add_fuzzed_code(opencl "${platforms}/opencl/compiler" ../runtime/Status
    Declarations Functions IncludeFolders Options Probes Program Symbols Types Unit UnitDescription)
  se_embed_text(se_fuzzed_opencl "${platforms}/opencl/device/Prelude.cl")
endif()

set(opencl opencl kit)
se_add_fuzzer(source checkSource "Source.cpp;TokenMutator.cpp;${fake_driver}" host ${opencl})
se_add_fuzzer(includes checkIncludes Includes.cpp compile support)
se_add_fuzzer(cache-entry checkCacheEntry CacheEntry.cpp ${opencl} compile kernel support)
se_add_fuzzer(names checkNames "Names.cpp;${fake_driver}" host ${opencl} compile kernel support)
se_add_fuzzer(binary checkBinary "Binary.cpp;${fake_driver}" cuda ${opencl})
