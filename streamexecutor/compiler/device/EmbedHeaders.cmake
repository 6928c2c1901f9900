# se_embed_headers(<target> <output> <file>...): lets the target's sources write
#   constexpr Header headers[] = {
#   #include "<output>"
#   };
# where a Header has two strings: a file's name, without its folder, and its text.
function(se_embed_headers target output)
  se_embed_text(${target} ${ARGN})
  set(table)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    string(APPEND table "{\"${name}\",\n#include \"${name}.inc\"\n},\n")
  endforeach()
  file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${target}.embedded/${output}" CONTENT "${table}")
endfunction()

# The device library, which se-compile and the host's route through the system's compiler share.
file(GLOB SE_DEVICE_LIBRARY CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/library/*.cuh")
list(APPEND SE_DEVICE_LIBRARY "${PROJECT_SOURCE_DIR}/streamexecutor/kit/device/MathMacros.cuh"
  "${PROJECT_SOURCE_DIR}/streamexecutor/kit/device/MathOverloads.cuh")
