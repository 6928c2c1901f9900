# What plugins share, with each other and with the core. It has its own copy of fmt's code, so that
# whoever links it needs no fmt.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(streamexecutor_kit STATIC ${sources})
add_library(StreamExecutor::Kit ALIAS streamexecutor_kit)
se_configure_target(streamexecutor_kit)
set_target_properties(streamexecutor_kit PROPERTIES EXPORT_NAME Kit)
target_include_directories(streamexecutor_kit PRIVATE ..)
target_link_libraries(streamexecutor_kit PUBLIC StreamExecutor::Plugin
  PRIVATE "$<BUILD_INTERFACE:fmt::fmt-header-only>" ${CMAKE_DL_LIBS})
se_embed_text(streamexecutor_kit device/Probe.cuh)
se_embed_headers(streamexecutor_kit DeviceLibrary.inc ${SE_DEVICE_LIBRARY})
install(TARGETS streamexecutor_kit EXPORT StreamExecutorTargets DESTINATION "${CMAKE_INSTALL_LIBDIR}")
