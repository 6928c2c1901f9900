include(../support/Tests.cmake)

# Each file is also a program of its own, conformance_<name>, which is built only on request.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(suites "")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(suite conformance_${name}_objects)
  add_library(${suite} OBJECT "${source}")
  se_configure_test_code(${suite})
  target_link_libraries(${suite} PUBLIC se_test_support)
  list(APPEND suites ${suite})

  se_add_test_program(conformance_${name})
  target_link_libraries(conformance_${name} PRIVATE ${suite})
  set_target_properties(conformance_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()

se_add_test(se-conformance PER_DEVICE)
target_link_libraries(se-conformance PRIVATE ${suites})
file(RELATIVE_PATH library_dir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(se-conformance PROPERTIES INSTALL_RPATH "$ORIGIN/${library_dir}")
install(TARGETS se-conformance)
