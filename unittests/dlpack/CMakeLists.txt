find_path(SE_DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(NOT SE_DLPACK_INCLUDE_DIR OR NOT TARGET se_platform_host)
  message(STATUS "Leaving out the DLPack tests: they need dlpack/dlpack.h and the host platform")
  return()
endif()
include(../support/Tests.cmake)

se_add_test(dlpack_tests DLPackTest.cpp)
target_include_directories(dlpack_tests SYSTEM PRIVATE "${SE_DLPACK_INCLUDE_DIR}")

if(TARGET cuda_old_driver)
  se_add_test(dlpack_managed_tests ManagedTest.cpp)
  target_include_directories(dlpack_managed_tests SYSTEM PRIVATE "${SE_DLPACK_INCLUDE_DIR}")
  target_link_libraries(dlpack_managed_tests PRIVATE cuda_old_driver)
  set_tests_properties(dlpack_managed_tests PROPERTIES ENVIRONMENT_MODIFICATION
    "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:cuda_old_driver>")
endif()

# Python cannot load a library that needs a sanitizer's runtime.
if(SE_SANITIZE)
  return()
endif()
add_library(se_dlpack_bridge MODULE Bridge.cpp)
se_configure_test_code(se_dlpack_bridge)
target_include_directories(se_dlpack_bridge SYSTEM PRIVATE "${SE_DLPACK_INCLUDE_DIR}")
target_link_libraries(se_dlpack_bridge PRIVATE StreamExecutor::StreamExecutor)
add_dependencies(se_dlpack_bridge se_platforms)

# The first python3 on the path may not be the one that has the framework.
function(se_test_framework framework)
  string(REPLACE ":" ";" folders "$ENV{PATH}")
  foreach(folder IN LISTS folders)
    execute_process(RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET
      COMMAND "${folder}/python3" -c "import ${framework}; ${framework}.from_dlpack")
    if(NOT missing)
      add_test(NAME dlpack.${framework} COMMAND "${folder}/python3"
        "${CMAKE_CURRENT_SOURCE_DIR}/exchange_test.py" $<TARGET_FILE:se_dlpack_bridge> ${framework})
      set_tests_properties(dlpack.${framework} PROPERTIES TIMEOUT 120)
      return()
    endif()
  endforeach()
  message(STATUS "Leaving out the DLPack test against ${framework}: no python3 has it")
endfunction()

se_test_framework(numpy)
se_has_driver(has_gpu cuda)
if(has_gpu)
  se_test_framework(torch)
endif()
