find_package(TBB CONFIG QUIET)
find_package(Boost CONFIG QUIET COMPONENTS context)
if(NOT TBB_FOUND OR NOT TARGET Boost::context)
  message(STATUS "Leaving out the host platform: it needs oneTBB and Boost.Context")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
se_add_platform(host ${sources})
target_link_libraries(se_platform_host PRIVATE
  se_platform_common TBB::tbb Boost::context ${CMAKE_DL_LIBS})
target_compile_options(se_platform_host PRIVATE -fno-plt)

# Code for one shape is made after `compile` has returned, so the plugin keeps it in the cache itself.
set(core "${PROJECT_SOURCE_DIR}/streamexecutor")
target_sources(se_platform_host PRIVATE "${core}/lib/code/cache/DiskCache.cpp"
  "${core}/lib/code/cache/Hash.cpp")
target_include_directories(se_platform_host PRIVATE "${core}" "${core}/lib")
target_include_directories(se_platform_host SYSTEM PRIVATE "${SE_XXHASH_INCLUDE_DIR}")
set(programs "${CMAKE_INSTALL_FULL_BINDIR}")
cmake_path(RELATIVE_PATH programs BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/streamexecutor")
target_compile_definitions(se_platform_host PRIVATE SE_INSTALLED_PROGRAMS="${programs}")
if(SE_SANITIZE MATCHES thread)
  # Unoptimised, these would call other files' instrumented copies of inline functions.
  set_source_files_properties(runtime/WorkerPool.cpp runtime/Parallel.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=thread;-O2")
endif()

set(include "${core}/include/streamexecutor")
file(GLOB prelude CONFIGURE_DEPENDS device/*.cuh)
se_embed_headers(se_platform_host SystemHeaders.inc ${SE_DEVICE_LIBRARY} ${prelude})
se_embed_text(se_platform_host "${include}/plugin/Abi.h" "${include}/detail/HostScheduler.h")
