#include "opencl/translate/Names.h"

#include "common/Tokenizer.h"
#include "opencl/translate/Library.h"
#include "opencl/translate/Translate.h"

namespace streamexecutor::opencl {
namespace translate {
namespace {

using common::Token;

/// OpenCL C's keywords, types and functions that are ordinary names in CUDA.
constexpr std::string_view reservedWords =
    " global local constant generic kernel private pipe restrict read_only write_only read_write"
    " uniform half quad complex imaginary vec_step sampler_t event_t queue_t ndrange_t main"
    " reserve_id_t clk_event_t abs_diff acospi add_sat all any asinpi atan2pi atanpi barrier"
    " bitselect clamp clz cross ctz degrees distance dot fast_distance fast_length fast_normalize"
    " fract hadd isequal isgreater isgreaterequal isless islessequal islessgreater isnormal"
    " isnotequal isordered isunordered length lgamma_r mad mad24 mad_hi mad_sat maxmag mem_fence"
    " minmag mix mul24 mul_hi nan normalize popcount pown powr prefetch radians read_mem_fence"
    " rhadd rootn rotate select shuffle shuffle2 sign smoothstep step sub_sat tanpi to_global"
    " to_local to_private upsample wait_group_events write_mem_fence MAXFLOAT"
    " kernel_exec remquo typeof ";

constexpr std::string_view reservedPrefixes[] = {
    "CLK_",       "CL_",        "DBL_",     "FLT_",     "FP_",          "HALF_",        "M_",
    "as_",        "async_work", "atom_",    "atomic_",  "cl_",          "convert_",     "get_",
    "half_",      "image1d_",   "image2d_", "image3d_", "memory_order", "memory_scope", "native_",
    "read_image", "sub_group_", "vload",    "vstore",   "work_group_",  "write_image"};

bool isVectorType(std::string_view name) {
  const std::size_t digits = name.find_first_of("12348");
  if (digits == std::string_view::npos)
    return false;
  Token element;
  element.text = name.substr(0, digits);
  return name.find_first_not_of("0123456789x", digits) == std::string_view::npos &&
         element.isAnyOf({"bool", "char", "uchar", "short", "ushort", "int", "uint", "long",
                          "ulong", "half", "float", "double"});
}

bool isReserved(std::string_view name) {
  return reservedWords.find(' ' + std::string(name) + ' ') != std::string_view::npos ||
         isVectorType(name) || std::ranges::any_of(reservedPrefixes, [&](std::string_view prefix) {
           return name.starts_with(prefix);
         });
}

} // namespace

std::string translateName(std::string_view name) {
  const bool collides = findInLibrary(name) != LibraryEntry::None || isReserved(name);
  return std::string(collides ? namePrefix : "").append(name);
}

} // namespace translate

std::string translateNames(std::string_view cuda) {
  std::string text;
  bool afterLong = false;
  for (const common::Token &token : common::tokenize(cuda)) {
    if (!token.isIdentifier())
      text += token.text;
    else if (!token.is("long") || !afterLong)
      text += translate::translateName(token.text);
    afterLong = token.is("long") || (afterLong && token.isBlank());
  }
  return text;
}

std::string restoreNames(std::string_view translated) {
  std::string text;
  for (std::size_t at = 0; (at = translated.find(translate::namePrefix)) != translated.npos;) {
    text += translated.substr(0, at);
    translated.remove_prefix(at);
    for (const std::string_view prefix :
         {translate::standInPrefix, translate::aliasingPrefix, translate::namePrefix}) {
      if (translated.starts_with(prefix)) {
        translated.remove_prefix(prefix.size());
        break;
      }
    }
  }
  return text.append(translated);
}

} // namespace streamexecutor::opencl
