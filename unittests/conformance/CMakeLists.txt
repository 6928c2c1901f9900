include(../support/Tests.cmake)

# Host kernels run billions of threads and the helpers compare megabytes, so this much is optimised.
add_library(se_conformance_suite STATIC suite/Kernels.cpp suite/SuiteTest.cpp)
se_configure_target(se_conformance_suite)
if(SE_SANITIZE)
  target_compile_options(se_conformance_suite PRIVATE -O1)
  target_compile_definitions(se_conformance_suite PRIVATE SE_SANITIZED=true)
else()
  target_compile_options(se_conformance_suite PRIVATE -O3)
  target_compile_definitions(se_conformance_suite PRIVATE SE_SANITIZED=false)
endif()
target_link_libraries(se_conformance_suite PUBLIC se_test_support)
se_embed_kernels(se_conformance_suite suite/Kernels.cu suite/Kernels.cl OPTIONAL ARCHITECTURES 75)
se_embed_text(se_conformance_suite suite/Kernels.cu)

# Each file is also a program of its own, conformance_<name>, which is built only on request.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  se_add_test_program(conformance_${name} "${source}")
  target_link_libraries(conformance_${name} PRIVATE se_conformance_suite)
  set_target_properties(conformance_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()

se_add_test(se-conformance PER_DEVICE ${sources})
se_merge_tests(se-conformance)
target_link_libraries(se-conformance PRIVATE se_conformance_suite)
# Two tests fill the device, which would fail other programs on it. NVIDIA's SVM also takes most of
# the host's memory and some minutes for that, so there they run only on buffers.
if(TEST se-conformance.cuda)
  set_tests_properties(se-conformance.cuda PROPERTIES RUN_SERIAL ON)
endif()
if(TEST se-conformance.nvidia)
  set_property(TEST se-conformance.nvidia APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-*FullDevice*")
endif()
file(RELATIVE_PATH library_dir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(se-conformance PROPERTIES INSTALL_RPATH "$ORIGIN/${library_dir}")
install(TARGETS se-conformance)
install(FILES suite/Kernels.cl suite/Kernels.cu
  DESTINATION "${CMAKE_INSTALL_DATADIR}/streamexecutor/conformance")
