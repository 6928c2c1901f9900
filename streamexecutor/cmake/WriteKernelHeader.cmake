# Writes the header OUTPUT, which holds the file INPUT (or nothing) as NAMESPACE::NAME. FORM is
# `text` or `bytes`.
cmake_minimum_required(VERSION 3.22)

set(hex "")
if(INPUT)
  file(READ "${INPUT}" hex HEX)
endif()
string(LENGTH "${hex}" digits)
math(EXPR size "${digits} / 2")
string(MAKE_C_IDENTIFIER "${NAME}" constant)

# Either array ends with a zero that is not counted, for drivers that want terminated text.
if(FORM STREQUAL "text")
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," elements "${hex}")
  set(header string_view)
  set(element char)
  set(view std::string_view)
else()
  string(REGEX REPLACE "(..)" "B{0x\\1}," elements "${hex}")
  set(header span)
  set(element std::byte)
  set(view "std::span<const std::byte>")
endif()

file(WRITE "${OUTPUT}" "// Generated from ${NAME} by se_embed_kernels.
#pragma once

#include <cstddef>
#include <${header}>

namespace ${NAMESPACE} {
namespace ${constant}_storage {
using B = ${element};
alignas(16) inline constexpr B data[] = {${elements}B{}};
}
inline constexpr ${view} ${constant}{${constant}_storage::data, ${size}};
}
")
