find_package(TBB CONFIG QUIET)
find_package(Boost CONFIG QUIET COMPONENTS context)
if(NOT TBB_FOUND OR NOT TARGET Boost::context)
  message(STATUS "Leaving out the host platform: it needs oneTBB and Boost.Context")
  return()
endif()

se_add_platform(host
  HostPlatform.cpp
  compiler/CompiledModule.cpp compiler/Compiler.cpp compiler/Headers.cpp compiler/Options.cpp
  compiler/Rewrite.cpp compiler/SharedObject.cpp compiler/Unsupported.cpp compiler/Workspace.cpp
  fibers/Fiber.cpp fibers/Rendezvous.cpp fibers/Scheduler.cpp fibers/Team.cpp
  runtime/CommandQueue.cpp runtime/Crew.cpp runtime/HostAllocator.cpp runtime/HostEvent.cpp
  runtime/HostGraph.cpp runtime/HostKernel.cpp runtime/HostModule.cpp runtime/HostStream.cpp
  runtime/Machine.cpp runtime/Parallel.cpp runtime/Timeline.cpp runtime/Transfers.cpp)
target_link_libraries(se_platform_host PRIVATE
  se_platform_common TBB::tbb Boost::context ${CMAKE_DL_LIBS})
target_compile_options(se_platform_host PRIVATE -fno-plt)
if(SE_SANITIZE MATCHES thread)
  # Unoptimised, these would call other files' instrumented copies of inline functions.
  set_source_files_properties(runtime/Crew.cpp runtime/Parallel.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=thread;-O2")
endif()

set(include "${PROJECT_SOURCE_DIR}/streamexecutor/include/streamexecutor")
file(GLOB prelude CONFIGURE_DEPENDS device/*.cuh)
se_embed_text(se_platform_host ${prelude} ../common/device/MathMacros.cuh
  "${include}/plugin/Abi.h" "${include}/detail/HostScheduler.h")
