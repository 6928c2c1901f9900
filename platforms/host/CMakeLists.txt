find_package(TBB CONFIG QUIET)
find_package(Boost CONFIG QUIET COMPONENTS context)
if(NOT TBB_FOUND OR NOT TARGET Boost::context)
  message(STATUS "Leaving out the host platform: it needs oneTBB and Boost.Context")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
se_add_platform(host ${sources})
target_link_libraries(se_platform_host PRIVATE TBB::tbb Boost::context ${CMAKE_DL_LIBS})
target_compile_options(se_platform_host PRIVATE -fno-plt)
if(SE_SANITIZE MATCHES thread)
  # Unoptimised, these would call other files' instrumented copies of inline functions.
  set_source_files_properties(runtime/WorkerPool.cpp runtime/Parallel.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=thread;-O2")
endif()

set(include "${PROJECT_SOURCE_DIR}/streamexecutor/include/streamexecutor")
file(GLOB prelude CONFIGURE_DEPENDS device/*.cuh)
se_embed_headers(se_platform_host SystemHeaders.inc ${prelude})
se_embed_text(se_platform_host "${include}/plugin/Abi.h" "${include}/detail/HostScheduler.h")
