#include "opencl/translate/Punning.h"

#include "opencl/translate/Names.h"
#include "opencl/translate/Scalars.h"

#include <fmt/format.h>

#include <set>

namespace streamexecutor::opencl::translate {
namespace {

bool namesNumber(const Piece &piece) {
  const std::string_view word = piece.text;
  return readTypeWords({&word, 1}) != Scalar::Unknown;
}

} // namespace

std::string allowPunning(Output &output, bool puns) {
  std::set<Scalar> used;
  for (std::size_t i = 0; puns && i < output.size(); ++i) {
    const std::size_t first = i;
    std::vector<std::string_view> words;
    // Qualifiers may stand between the words of one type.
    for (; i < output.size() &&
           (namesNumber(output[i]) ||
            (i > first && (output[i].text == "const" || output[i].text == "volatile")));
         ++i)
      words.emplace_back(output[i].text);
    // Characters alias everything already, and no other type holds a bool.
    const Scalar type = readTypeWords(words);
    if (type < Scalar::Short)
      continue;
    for (std::size_t j = first; j < i; ++j)
      if (namesNumber(output[j]))
        output[j].text.clear();
    output[first].text = fmt::format("{}{}", aliasingPrefix, spell(type));
    used.insert(type);
  }

  std::string text =
      fmt::format("#define {} {}\n", mayAliasMacro, puns ? "__attribute__((may_alias))" : "");
  for (const Scalar type : used)
    text += fmt::format("{0}typedef {1} {2} {3}{1};\n{4}",
                        type == Scalar::Double ? "#ifdef cl_khr_fp64\n" : "", spell(type),
                        mayAliasMacro, aliasingPrefix, type == Scalar::Double ? "#endif\n" : "");
  return text;
}

} // namespace streamexecutor::opencl::translate
