find_package(TBB CONFIG QUIET)
find_package(Boost CONFIG QUIET COMPONENTS context)
if(NOT TBB_FOUND OR NOT TARGET Boost::context)
  message(STATUS "Leaving out the host platform: it needs oneTBB and Boost.Context")
  return()
endif()

se_add_platform(host
  HostPlatform.cpp
  fibers/Fiber.cpp fibers/Rendezvous.cpp fibers/Scheduler.cpp fibers/Team.cpp
  runtime/CommandQueue.cpp runtime/HostAllocator.cpp runtime/HostEvent.cpp runtime/HostGraph.cpp
  runtime/HostKernel.cpp runtime/HostModule.cpp runtime/HostStream.cpp runtime/Machine.cpp
  runtime/Parallel.cpp runtime/Timeline.cpp runtime/Transfers.cpp)
target_link_libraries(se_platform_host PRIVATE TBB::tbb Boost::context)
set_source_files_properties(runtime/Parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
