# `cpack` in the build folder makes a .deb and a tarball.

# The .deb depends on the distribution's fmt, oneTBB and Boost. The tarball carries its own, with
# their licences, as the component `bundled`.
install(RUNTIME_DEPENDENCY_SET se_dependencies
  DESTINATION "${SE_BUNDLE_DIR}" COMPONENT bundled EXCLUDE_FROM_ALL
  PRE_INCLUDE_REGEXES "^lib(fmt|tbb|boost_)" PRE_EXCLUDE_REGEXES ".")
foreach(package libfmt-dev libtbb-dev libboost-context-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.copyright OPTIONAL
    DESTINATION "${SE_BUNDLE_DIR}" COMPONENT bundled EXCLUDE_FROM_ALL)
endforeach()

set(CPACK_GENERATOR TGZ)
find_program(SE_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(SE_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/ArchiveOptions.cmake")
set(CPACK_PACKAGE_NAME streamexecutor)
set(CPACK_PACKAGE_VENDOR "The StreamExecutor developers")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION "The library, its headers, its platform plugins and its tools.")
set(CPACK_PACKAGE_FILE_NAME "streamexecutor-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++ | clang, opencl-icd")
include(CPack)
