#include "opencl/runtime/OffsetParameters.h"

#include <streamexecutor/kit/detail/Text.h>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>

namespace streamexecutor::opencl {
namespace {

// The driver's compiler writes one parameter or instruction on each line.
using PtxWords = std::vector<std::string>;

PtxWords getPtxWords(std::string_view line) {
  return kit::split(line.substr(0, line.find("//")), " \t,;()[]{}+");
}

bool hasPtxWord(const PtxWords &words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

std::size_t readPtxNumber(const std::string &word, std::size_t start = 0) {
  return start < word.size() ? std::strtoull(word.c_str() + start, nullptr, 10) : 0;
}

bool startsPtxKernel(const std::string &line) {
  return line.find(".entry") != std::string::npos && hasPtxWord(getPtxWords(line), ".entry");
}

/// Where the parameter that `words` declare ends, if the one before it ends at `start`.
std::size_t findParameterEnd(const PtxWords &words, std::size_t start) {
  // A struct is ".param .align 4 .b8 name[12]", and anything else ".param .u32 ... name".
  const bool isStruct = words[1] == ".align";
  const std::size_t bytes = isStruct ? readPtxNumber(words.back()) : readPtxNumber(words[1], 2) / 8;
  const std::size_t alignment =
      std::max<std::size_t>(isStruct ? readPtxNumber(words[2]) : bytes, 1);
  return (start + alignment - 1) / alignment * alignment + bytes;
}

/// What takes the place of "ld.param.u32 %r1, [pointer+4]" and its like. Empty for anything else.
std::optional<std::string> rewritePointerLoad(const PtxWords &words, const std::string &pointer) {
  constexpr std::string_view load = "ld.param.";
  if (words.size() < 3 || !words[0].starts_with(load) || words[2] != pointer)
    return std::nullopt;
  const std::string type = words[0].substr(load.size());
  if (type.find_first_of("bsu") != 0)
    return std::nullopt;
  const std::size_t bits = readPtxNumber(type, 1);
  // The compiler loads only a part of a pointer whose other bits the kernel ignores.
  const std::string sum =
      bits == 64
          ? fmt::format("add.u64 {}, %se_pointer, %se_offset;", words[1])
          : fmt::format("add.u64 %se_pointer, %se_pointer, %se_offset; "
                        "shr.u64 %se_pointer, %se_pointer, {}; cvt.{}{}.u64 {}, %se_pointer;",
                        words.size() > 3 ? 8 * readPtxNumber(words[3]) : 0,
                        type[0] == 's' ? 's' : 'u', bits, words[1]);
  return fmt::format("\t{{ .reg .u64 %se_pointer, %se_offset; ld.param.u64 %se_pointer, [{0}]; "
                     "ld.param.u64 %se_offset, [{0}_offset]; {1} }}",
                     pointer, sum);
}

/// Rewrites every use of `pointer`, or none if one of them is not understood.
bool rewritePointerUses(std::span<std::string> body, const std::string &pointer) {
  std::vector<std::pair<std::string *, std::string>> changes;
  for (std::string &line : body) {
    if (line.find(pointer) == std::string::npos)
      continue;
    const PtxWords words = getPtxWords(line);
    if (!hasPtxWord(words, pointer) || words[0].starts_with('.'))
      continue;
    std::optional<std::string> rewritten = rewritePointerLoad(words, pointer);
    if (!rewritten)
      return false;
    changes.emplace_back(&line, std::move(*rewritten));
  }
  for (auto &[line, rewritten] : changes)
    *line = std::move(rewritten);
  return true;
}

/// `lines` are those between a kernel's name and the next kernel's.
OffsetPointers addOffsetsToKernel(std::span<std::string> lines, std::size_t maxParameterBytes) {
  std::vector<PtxWords> parameters;
  std::size_t bytes = 0;
  for (const std::string &line : lines) {
    PtxWords words = getPtxWords(line);
    if (words.size() < 3 || words[0] != ".param")
      break;
    bytes = findParameterEnd(words, bytes);
    parameters.push_back(std::move(words));
  }
  OffsetPointers pointers;
  for (std::uint32_t i = 0; i < parameters.size(); ++i) {
    const PtxWords &words = parameters[i];
    const std::size_t end = findParameterEnd({".param", ".u64"}, bytes);
    if (!hasPtxWord(words, ".ptr") || hasPtxWord(words, ".shared") || end > maxParameterBytes ||
        !rewritePointerUses(lines.subspan(parameters.size()), words.back()))
      continue;
    lines[parameters.size() - 1] += fmt::format(",\n\t.param .u64 {}_offset", words.back());
    pointers.push_back(i);
    bytes = end;
  }
  return pointers;
}

} // namespace

PtxWithOffsets addOffsetParameters(std::string_view ptx, std::size_t maxParameterBytes) {
  PtxWithOffsets result;
  std::vector<std::string> lines = kit::split(ptx.substr(0, ptx.find('\0')), "\n");
  for (auto start = std::ranges::find_if(lines, startsPtxKernel); start != lines.end();) {
    const auto next = std::find_if(start + 1, lines.end(), startsPtxKernel);
    if (OffsetPointers pointers = addOffsetsToKernel({start + 1, next}, maxParameterBytes);
        !pointers.empty())
      result.byKernel.emplace(getPtxWords(*start).back(), std::move(pointers));
    start = next;
  }
  for (const std::string &line : lines)
    result.text.append(line).push_back('\n');
  return result;
}

} // namespace streamexecutor::opencl
