# Shows that se-conformance fails a faulty plugin, and passes the same plugin without the fault.
include(../support/Tests.cmake)

set(example "${PROJECT_SOURCE_DIR}/examples/plugin/ExamplePlatform.cpp")
add_library(se_platform_defective MODULE DefectivePlatform.cpp "${example}")
se_configure_test_code(se_platform_defective)
set_source_files_properties("${example}" PROPERTIES
  COMPILE_DEFINITIONS seGetPlugin=getExamplePlugin)
target_link_libraries(se_platform_defective PRIVATE StreamExecutor::Plugin Threads::Threads)
set(folder "${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(se_platform_defective PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${folder}")

# Runs the tests that match <filter> on the plugin with <defect>.
function(se_test_defect name defect filter plugin_path)
  add_test(NAME defective.${name}
    COMMAND se-conformance --device defective "--gtest_filter=${filter}")
  set_tests_properties(defective.${name} PROPERTIES TIMEOUT 600 LABELS host
    ENVIRONMENT "SE_PLUGIN_PATH=${plugin_path};SE_TEST_DEFECT=${defect}")
endfunction()

# Passes only if <test> reports a failure. A crash or a plugin that does not load is not enough.
function(se_expect_caught defect test)
  se_test_defect(${defect} ${defect} "${test}/*" "${folder}")
  set_tests_properties(defective.${defect} PROPERTIES PASS_REGULAR_EXPRESSION " 1 FAILED TEST")
endfunction()

se_test_defect(none none "*" "${folder}")
se_test_defect(pins pins "Copies.*:*Ordering.*:*Drops.*:Callbacks.*:Failures.*:Random*" "${folder}")
se_expect_caught(keeps-addresses HeldInPlugin/Ordering.ValuesAreCopiedWhenTheLaunchReturns)
se_expect_caught(reorders HeldInPlugin/Ordering.AStreamRunsItsWorkInOrder)
foreach(direction IN ITEMS h2d d2h d2d)
  se_expect_caught(ignores-${direction}-offset Copies.HonourOffsetsAndCountsToTheByte)
endforeach()

# A plugin with its own code format passes with the code that it supplies, and not without.
se_expect_caught(own-format Launches.RunBetweenCopiesInOneChain)
se_test_defect(own-format-supplied own-format "Launches.RunBetweenCopiesInOneChain/*"
  "${folder}:${CMAKE_CURRENT_SOURCE_DIR}/supplied")
set_tests_properties(defective.own-format-supplied PROPERTIES
  PASS_REGULAR_EXPRESSION "PASSED  . 1 test")
