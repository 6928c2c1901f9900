# Runs COMPILER on FILE once for each of its lines of the form
#
#     // RUN: <options>             checked against the CHECK lines
#     // RUN(NAME): <options>       checked against the NAME lines
#     // FAIL(NAME): <options>      the same, for a run that must fail
#
# CHECKER is LLVM's FileCheck. It reads the standard output and error, and then "status <number>".
if(NOT "$ENV{SE_COMPILER}" STREQUAL "")
  set(COMPILER "$ENV{SE_COMPILER}")
endif()
set(pattern "^// (RUN|FAIL)[(]?([A-Z0-9]*)[)]?:(.*)")
file(STRINGS "${FILE}" runs REGEX "${pattern}")
if(NOT runs)
  message(FATAL_ERROR "${FILE} has no RUN line")
endif()
cmake_path(GET FILE PARENT_PATH folder)
cmake_path(GET FILE FILENAME name)

foreach(run IN LISTS runs)
  string(REGEX MATCH "${pattern}" run "${run}")
  set(kind "${CMAKE_MATCH_1}")
  set(prefix "${CMAKE_MATCH_2}")
  separate_arguments(options UNIX_COMMAND "${CMAKE_MATCH_3}")
  if(prefix STREQUAL "")
    set(prefix CHECK)
  endif()
  # A later --cpu takes the place of this one.
  execute_process(COMMAND "${COMPILER}" --cpu=x86-64-v3 "${name}" ${options}
    WORKING_DIRECTORY "${folder}" OUTPUT_VARIABLE output ERROR_VARIABLE errors
    RESULT_VARIABLE status)
  if((kind STREQUAL "RUN" AND NOT status EQUAL 0) OR (kind STREQUAL "FAIL" AND status EQUAL 0))
    message(FATAL_ERROR "${run}\nended with status ${status}\n${errors}")
  endif()
  file(WRITE "${OUTPUT}" "${output}${errors}status ${status}\n")
  execute_process(COMMAND "${CHECKER}" "${FILE}" --check-prefix=${prefix} "--input-file=${OUTPUT}"
    RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${run}\ngave what is in ${OUTPUT}")
  endif()
endforeach()
