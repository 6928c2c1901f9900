# How this project's own targets are built. Nothing here reaches a consumer's targets.

# The build tree has the shape of an install, so the core finds its plugins in both.
set(SE_BINARY_DIR "${PROJECT_BINARY_DIR}/bin")
set(SE_LIBRARY_DIR "${PROJECT_BINARY_DIR}/lib")
set(SE_PLUGIN_DIR "${SE_LIBRARY_DIR}/streamexecutor")

function(se_configure_target target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON BUILD_RPATH_USE_ORIGIN ON
    RUNTIME_OUTPUT_DIRECTORY "${SE_BINARY_DIR}" LIBRARY_OUTPUT_DIRECTORY "${SE_LIBRARY_DIR}")
  set(flags -Wall -Wextra)
  if(SE_WARNINGS_AS_ERRORS)
    list(APPEND flags -Werror)
  endif()
  if(SE_SANITIZE)
    list(APPEND flags -fsanitize=${SE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=${SE_SANITIZE})
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wthread-safety>")
  # GCC 12 sees overlaps in std::string's own concatenation (GCC bug 105329).
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")
endfunction()

# Hidden visibility alone still exports instances of the standard library's templates.
function(se_limit_exports target map)
  set(map "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${map}")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${map}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${map}")
endfunction()

# Where the tarball keeps its copies of the shared libraries that ours need.
set(SE_BUNDLE_DIR "${CMAKE_INSTALL_LIBDIR}/streamexecutor/bundled")

# se_install_binary(<target> <folder> [<option of install>...]): installs a program or shared
# object, which then finds its libraries wherever the whole install is moved.
function(se_install_binary target folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE origin)
  foreach(path "${CMAKE_INSTALL_LIBDIR}" "${SE_BUNDLE_DIR}")
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${origin}")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${path}")
  endforeach()
  cmake_parse_arguments(PARSE_ARGV 2 arg "" EXPORT "")
  list(TRANSFORM arg_EXPORT PREPEND "EXPORT;")
  install(TARGETS ${target} ${arg_EXPORT} RUNTIME_DEPENDENCY_SET se_dependencies
    RUNTIME DESTINATION "${folder}" ${arg_UNPARSED_ARGUMENTS}
    LIBRARY DESTINATION "${folder}" ${arg_UNPARSED_ARGUMENTS} NAMELINK_COMPONENT development)
endfunction()

# se_add_subdirectories(<folder> [EXCEPT <name>...]): adds each folder in it that has a
# CMakeLists.txt.
function(se_add_subdirectories folder)
  cmake_parse_arguments(arg "" "" EXCEPT ${ARGN})
  file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH path)
    cmake_path(GET path FILENAME name)
    if(NOT name IN_LIST arg_EXCEPT)
      add_subdirectory("${path}")
    endif()
  endforeach()
endfunction()

# se_add_platform(<name> <source>...): the plugin target se_platform_<name>.
function(se_add_platform name)
  set(target se_platform_${name})
  add_library(${target} MODULE ${ARGN})
  se_configure_target(${target})
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${SE_PLUGIN_DIR}")
  target_link_libraries(${target} PRIVATE StreamExecutor::Kit fmt::fmt Threads::Threads)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/platforms")
  add_dependencies(se_platforms ${target})
  se_limit_exports(${target} Plugin.map)
  se_install_binary(${target} "${CMAKE_INSTALL_LIBDIR}/streamexecutor" COMPONENT runtime)
endfunction()
add_custom_target(se_platforms)

# se_embed_text(<target> <file>...): lets the target's sources write
#   constexpr std::string_view text =
#   #include "<file name>.inc"
#   ;
function(se_embed_text target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.embedded")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedText.cmake")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    add_custom_command(OUTPUT "${folder}/${name}.inc" DEPENDS "${file}" "${script}" VERBATIM
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DOUTPUT=${folder}/${name}.inc" -P "${script}")
    target_sources(${target} PRIVATE "${folder}/${name}.inc")
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
