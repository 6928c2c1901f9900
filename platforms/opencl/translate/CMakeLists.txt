# CUDA source to OpenCL C. It needs no OpenCL library.
add_library(se_opencl_translate STATIC
  AddressSpaces.cpp Declarations.cpp EarlyExits.cpp Expressions.cpp Functions.cpp Library.cpp
  Names.cpp Output.cpp Overloads.cpp Parser.cpp Punning.cpp Scalars.cpp Statements.cpp Translate.cpp
  Types.cpp Uses.cpp Words.cpp)
se_configure_target(se_opencl_translate)
se_embed_text(se_opencl_translate
  device/FastMath.cuh device/Library.cl
  device/Macros.cuh device/Prologue.cl ../../common/device/MathMacros.cuh)
target_link_libraries(se_opencl_translate PUBLIC se_platform_common PRIVATE fmt::fmt)

# Cached code must not outlive a change to the translator, so its sources are its identity.
file(GLOB sources *.h *.cpp device/* ../../common/*.cpp ../../common/device/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(identity "")
foreach(source IN LISTS sources)
  file(SHA1 "${source}" hash)
  string(SHA1 identity "${identity}${hash}")
endforeach()
set_source_files_properties(Translate.cpp PROPERTIES
  COMPILE_DEFINITIONS SE_TRANSLATOR_IDENTITY="${identity}")
