# The files through which find_package and pkg-config find an install. All paths are relative.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/StreamExecutor")
install(EXPORT StreamExecutorTargets NAMESPACE StreamExecutor:: DESTINATION "${package_dir}")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/StreamExecutorConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_BINDIR
  BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/StreamExecutor" OUTPUT_VARIABLE programs_from_package)
configure_file("${CMAKE_CURRENT_LIST_DIR}/StreamExecutorConfig.cmake.in"
  package/StreamExecutorConfig.cmake @ONLY)
install(FILES
  "${PROJECT_BINARY_DIR}/StreamExecutorConfigVersion.cmake"
  "${PROJECT_BINARY_DIR}/package/StreamExecutorConfig.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/AddKernels.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/EmbedKernels.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/WriteKernelHeader.cmake"
  DESTINATION "${package_dir}")

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}" OUTPUT_VARIABLE include_from_lib)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_BINDIR
  BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}" OUTPUT_VARIABLE programs_from_lib)
configure_file("${CMAKE_CURRENT_LIST_DIR}/streamexecutor.pc.in" streamexecutor.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/streamexecutor.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/streamexecutor")
install(DIRECTORY examples/plugin
  DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/streamexecutor/examples" PATTERN build EXCLUDE)
