# se-compile. It is the only part of the project that links LLVM.
set(reason "")
if(NOT SE_WITH_COMPILER)
  set(reason "SE_WITH_COMPILER is OFF")
else()
  include(FindLlvm.cmake)
endif()
if(reason)
  message(WARNING "Leaving out se-compile, since ${reason}. Unless the environment variable "
    "SE_COMPILER names one, the host will build CUDA source with the system's compiler, and "
    "kernels with barriers will be slow. OpenCL will run no CUDA source. On Debian it needs "
    "libclang-19-dev, libclang-cpp19-dev, llvm-19-dev, liblld-19-dev and libsleef-dev.")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(kit_sources CodeBundle CompilerOptions CudaToolkit NvccOptions Process)
list(TRANSFORM kit_sources REPLACE ".+" "../kit/\\0.cpp")
add_executable(se-compile ${sources} ${kit_sources})
se_configure_target(se-compile)
target_include_directories(se-compile PRIVATE ..)
target_link_libraries(se-compile PRIVATE se_llvm StreamExecutor::Plugin fmt::fmt Threads::Threads
  ${CMAKE_DL_LIBS})
# Its time goes in LLVM, so more optimisation of its own code would only slow the build. A sanitizer
# would not fit under its limit on memory.
target_compile_options(se-compile PRIVATE -Og -fno-sanitize=all)
target_link_options(se-compile PRIVATE -fno-sanitize=all)

file(GLOB prelude CONFIGURE_DEPENDS device/prelude/*.cuh)
file(GLOB freestanding "${SE_CLANG_HEADERS}/__stddef_*.h" "${SE_CLANG_HEADERS}/__stdarg_*.h")
foreach(name float limits stdarg stdbool stddef stdint)
  list(APPEND freestanding "${SE_CLANG_HEADERS}/${name}.h")
endforeach()
se_embed_headers(se-compile DeviceHeaders.inc ${SE_DEVICE_LIBRARY} ${prelude} ${freestanding})
# With these, Clang reads the toolkit's own declarations of device functions.
file(GLOB wrappers "${SE_CLANG_HEADERS}/__clang_cuda_*.h" "${SE_CLANG_HEADERS}/cuda_wrappers/[acn]*")
se_embed_headers(se-compile CudaWrappers.inc ${wrappers})
file(GLOB helpers CONFIGURE_DEPENDS device/opencl/*.cl)
se_embed_headers(se-compile OpenClHelpers.inc ${helpers})
se_embed_text(se-compile Usage.txt ../include/streamexecutor/DeviceCode.h)

if(NOT CMAKE_CROSSCOMPILING)
  set(data ../share/streamexecutor)
  file(MAKE_DIRECTORY "${SE_BINARY_DIR}" "${SE_BINARY_DIR}/${data}")
  add_custom_command(TARGET se-compile POST_BUILD VERBATIM
    COMMAND se-compile --precompile -o "${SE_BINARY_DIR}/${data}/prelude.pch")
  cmake_path(SET destination NORMALIZE "${CMAKE_INSTALL_BINDIR}/${data}")
  install(FILES "${SE_BINARY_DIR}/${data}/prelude.pch" DESTINATION "${destination}")
  # The math for PTX, on a machine with no CUDA toolkit.
  find_file(SE_LIBCLC nvptx64--nvidiacl.bc PATHS ${CMAKE_SYSTEM_PREFIX_PATH} ${CMAKE_PREFIX_PATH}
    PATH_SUFFIXES lib/clc lib64/clc share/clc DOC "libclc's library for NVIDIA's GPUs")
  if(SE_LIBCLC)
    configure_file("${SE_LIBCLC}" "${SE_BINARY_DIR}/${data}/libclc.bc" COPYONLY)
    install(FILES "${SE_BINARY_DIR}/${data}/libclc.bc" DESTINATION "${destination}")
  else()
    message(STATUS "There is no libclc, so math in built-in kernels for CUDA will need the toolkit")
  endif()
endif()

add_dependencies(se_platforms se-compile)
# LLVM's libraries are often outside the loader's own folders.
set_target_properties(se-compile PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
se_install_binary(se-compile "${CMAKE_INSTALL_BINDIR}")
