include(../support/Tests.cmake)

set(folder "${PROJECT_BINARY_DIR}/test-plugins")
add_custom_target(se_loader_plugins)

function(add_test_plugin name subfolder)
  set(target se_loader_${name})
  add_library(${target} MODULE ${ARGN})
  se_configure_test_code(${target})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME se_platform_${name} LIBRARY_OUTPUT_DIRECTORY "${folder}/${subfolder}")
  target_link_libraries(${target} PRIVATE StreamExecutor::Plugin Threads::Threads)
  add_dependencies(se_loader_plugins ${target})
endfunction()

add_library(se_c_platform OBJECT CPlatform.c CQueue.c)
se_configure_test_code(se_c_platform)
target_compile_options(se_c_platform PUBLIC -Wpedantic -Wno-unused-parameter)
target_link_libraries(se_c_platform PUBLIC StreamExecutor::Plugin)

function(add_variants subfolder)
  foreach(name IN LISTS ARGN)
    add_test_plugin(${name} ${subfolder} Variants.c)
    target_compile_definitions(se_loader_${name} PRIVATE VARIANT="${name}")
    target_link_libraries(se_loader_${name} PRIVATE se_c_platform)
  endforeach()
endfunction()

add_test_plugin(example good "${PROJECT_SOURCE_DIR}/examples/plugin/ExamplePlatform.cpp")
add_variants(good c shorter longer)
add_variants(unlisted extra)
add_variants(bad future incomplete truncated tableless startless nameless misnamed impostor
  driverless busy odd null needy)
add_test_plugin(entryless bad $<TARGET_OBJECTS:se_c_platform>)
set_target_properties(se_loader_entryless PROPERTIES LINKER_LANGUAGE C)
file(CONFIGURE OUTPUT "${folder}/bad/libse_platform_text.so" CONTENT "This is no shared object.\n")
file(CONFIGURE OUTPUT "${folder}/bad/libse_platform_empty.so" CONTENT "")

# `needy` links a library that the dynamic loader will not find.
add_library(se_absent SHARED $<TARGET_OBJECTS:se_c_platform>)
set_target_properties(se_absent PROPERTIES LINKER_LANGUAGE C)
se_configure_test_code(se_absent)
set_target_properties(se_absent PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(se_loader_needy PRIVATE -Wl,--no-as-needed se_absent)
set_target_properties(se_loader_needy PROPERTIES SKIP_BUILD_RPATH ON)

se_add_test(se-test-plugins LoaderTest.cpp)
target_compile_definitions(se-test-plugins PRIVATE SE_TEST_PLUGINS="${folder}")
add_dependencies(se-test-plugins se_loader_plugins)

foreach(name example c)
  add_test(NAME se-conformance.${name} COMMAND se-conformance --device ${name})
  set_tests_properties(se-conformance.${name} PROPERTIES LABELS plugin TIMEOUT 600
    ENVIRONMENT "SE_PLUGIN_PATH=${folder}/good")
endforeach()

# The example has no compiler, so the core compiles CUDA source and snippets for it.
add_test(NAME se-portable-tests.example COMMAND se-portable-tests --device example)
add_test(NAME array_tests.example COMMAND array_tests --device example
  --gtest_filter=*Kernels.*:*HalfArrays.*:Algorithm*)
set_tests_properties(se-portable-tests.example array_tests.example PROPERTIES LABELS plugin
  TIMEOUT 600 ENVIRONMENT "SE_PLUGIN_PATH=${folder}/good")

add_test(NAME se-info COMMAND "${CMAKE_COMMAND}" "-DSE_INFO=$<TARGET_FILE:se-info>"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/InfoTest.cmake")
set_tests_properties(se-info PROPERTIES TIMEOUT 120
  ENVIRONMENT "SE_PLUGIN_PATH=${folder}/good:${folder}/bad;SE_DEVICE=example:1")
