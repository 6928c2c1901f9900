# The headers alone, for plugins, which do not link the core.
add_library(streamexecutor_plugin INTERFACE)
add_library(StreamExecutor::Plugin ALIAS streamexecutor_plugin)
set_target_properties(streamexecutor_plugin PROPERTIES EXPORT_NAME Plugin)
target_compile_features(streamexecutor_plugin INTERFACE cxx_std_20)
target_include_directories(streamexecutor_plugin INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

add_subdirectory(kit)

find_path(SE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lib/*.cpp)
add_library(streamexecutor SHARED ${sources})
add_library(StreamExecutor::StreamExecutor ALIAS streamexecutor)
se_configure_target(streamexecutor)
set_target_properties(streamexecutor PROPERTIES
  EXPORT_NAME StreamExecutor VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(streamexecutor PRIVATE lib .)
target_include_directories(streamexecutor SYSTEM PRIVATE "${SE_XXHASH_INCLUDE_DIR}")
set(programs "${CMAKE_INSTALL_FULL_BINDIR}")
cmake_path(RELATIVE_PATH programs BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(streamexecutor PRIVATE SE_VERSION="${PROJECT_VERSION}"
  SE_INSTALLED_PROGRAMS="${programs}")
target_link_libraries(streamexecutor PUBLIC StreamExecutor::Plugin
  PRIVATE StreamExecutor::Kit "$<BUILD_INTERFACE:fmt::fmt>" nlohmann_json::nlohmann_json
    Iconv::Iconv Threads::Threads ${CMAKE_DL_LIBS})
se_limit_exports(streamexecutor Core.map)
# The library's threads and exit handlers must outlive a dlclose.
target_link_options(streamexecutor PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)

file(GLOB_RECURSE device_code CONFIGURE_DEPENDS lib/*.cu lib/*.cl lib/*.cuh)
se_embed_text(streamexecutor ${device_code})

if(NOT PROJECT_IS_TOP_LEVEL)
  # A consumer that builds only its own program needs the platforms too.
  add_dependencies(streamexecutor se_platforms)
endif()

se_install_binary(streamexecutor "${CMAKE_INSTALL_LIBDIR}" EXPORT StreamExecutorTargets
  COMPONENT runtime)
install(TARGETS streamexecutor_plugin EXPORT StreamExecutorTargets)
install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

add_subdirectory(compiler)
add_subdirectory(tools)
