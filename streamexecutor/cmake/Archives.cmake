# `cpack` in the build folder makes a tarball and two .debs: one to run programs, and one to build
# them.

# The .debs depend on the distribution's libraries. The tarball carries its own, with their
# licences, as the component `bundled`.
set(tarball_only COMPONENT bundled EXCLUDE_FROM_ALL)
set(bundled_packages libfmt-dev libtbb-dev libboost-context-dev)

if(TARGET se-compile)
  # Every package has a copy of libclc.
  if(SE_LIBCLC)
    file(GLOB licence /usr/share/doc/libclc-[0-9][0-9]/copyright)
    install(FILES ${licence} RENAME libclc.copyright
      DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/streamexecutor")
  endif()
  get_target_property(llvm_package se_llvm_static DEBIAN_PACKAGE)
  list(APPEND bundled_packages ${llvm_package} libsleef-dev libzstd-dev zlib1g-dev)
  # LLVM's copyright file only refers to this.
  install(FILES /usr/share/common-licenses/Apache-2.0 OPTIONAL
    DESTINATION "${SE_BUNDLE_DIR}" ${tarball_only})
endif()

# The shared Clang and LLVM would bring Z3, ICU, libxml2 and more with them. So the tarball's
# se-compile is linked again, statically, when the tarball is made.
if(TARGET se-compile AND NOT SE_STATIC_COMPILER)
  add_executable(se-compile-static EXCLUDE_FROM_ALL "$<TARGET_OBJECTS:se-compile>")
  set_target_properties(se-compile-static PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(se-compile-static PRIVATE se_llvm_static fmt::fmt Threads::Threads
    ${CMAKE_DL_LIBS})
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${CMAKE_COMMAND}]]
    --build [[${PROJECT_BINARY_DIR}]] --config [[$<CONFIG>]] --target se-compile-static)"
    ${tarball_only})
  se_install_binary(se-compile-static "${CMAKE_INSTALL_BINDIR}" ${tarball_only})
  set(program "\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/se-compile")
  install(CODE "file(RENAME \"${program}-static\" \"${program}\")" ${tarball_only})
endif()

install(RUNTIME_DEPENDENCY_SET se_dependencies DESTINATION "${SE_BUNDLE_DIR}" ${tarball_only}
  PRE_INCLUDE_REGEXES "^lib(fmt|tbb|boost_|sleef|zstd|z\\.)" PRE_EXCLUDE_REGEXES ".")
foreach(package IN LISTS bundled_packages)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.copyright OPTIONAL
    DESTINATION "${SE_BUNDLE_DIR}" ${tarball_only})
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
set(CPACK_PACKAGE_FILE_NAME "streamexecutor-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_COMPONENTS_ALL runtime development)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# One package had all the files of both.
set(CPACK_DEBIAN_PACKAGE_CONFLICTS streamexecutor)
set(CPACK_DEBIAN_PACKAGE_REPLACES streamexecutor)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME streamexecutor-runtime)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The library, its plugins and se-info.")
# Built-in kernels open it, so no file here names it.
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS libsleef3)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS "streamexecutor-dev, opencl-icd")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME streamexecutor-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "The headers, the CMake package, se-compile and the manual.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "streamexecutor-runtime (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_PROVIDES "streamexecutor (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SUGGESTS "g++ | clang")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${SE_LIBRARY_DIR}")
include(CPack)
