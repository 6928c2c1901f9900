# cmake -DOUTPUT=folder [-DVERSION=text] -P Reference.cmake: builds the API reference, and fails on
# any of Doxygen's warnings but those for members that need no comment.
find_program(doxygen doxygen)
if(NOT doxygen)
  message(FATAL_ERROR "The API reference needs Doxygen (on Debian, the package doxygen)")
endif()

file(REMOVE_RECURSE "${OUTPUT}/html")
file(MAKE_DIRECTORY "${OUTPUT}")
set(ENV{SE_REFERENCE_DIR} "${OUTPUT}")
set(ENV{SE_VERSION} "${VERSION}")
execute_process(COMMAND "${doxygen}" "${CMAKE_CURRENT_LIST_DIR}/Doxyfile"
  WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/../include"
  ERROR_VARIABLE warnings RESULT_VARIABLE status)

# Fields, aliases and defaulted functions may speak for themselves, as may the Y and Z beside an X.
set(plain "\\((variable|typedef)\\)|= ?default \\(function\\)|global[YZ]\\(\\)")
string(REGEX REPLACE "[^\n]*(${plain})[^\n]* is not documented.\n" "" warnings "${warnings}")
if(NOT status EQUAL 0 OR NOT warnings STREQUAL "")
  message(NOTICE "${warnings}")
  message(FATAL_ERROR "Doxygen found faults in the public headers")
endif()
message(STATUS "The API reference is ${OUTPUT}/html/index.html")
