#include "code/text/OwnNames.h"

#include <streamexecutor/kit/detail/Tokenizer.h>

#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>

namespace streamexecutor::detail {
namespace {

bool isSuppliedMacro(const kit::Token &name) {
  const auto startsWithAny = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto start) { return name.text.starts_with(start); });
  };
  if (name.text.ends_with("_MIN") || name.text.ends_with("_MAX"))
    if (startsWithAny({"INT", "UINT", "CHAR_", "SCHAR_", "UCHAR_", "SHRT_", "USHRT_", "LONG_",
                       "ULONG_", "LLONG_", "ULLONG_", "SIZE_", "PTRDIFF_"}))
      return true;
  return startsWithAny({"FLT_", "DBL_", "M_PI", "M_SQRT", "M_LOG", "M_LN"}) ||
         name.isAnyOf({"INFINITY", "NAN", "HUGE_VAL", "HUGE_VALF", "CHAR_BIT", "M_E", "M_1_PI",
                       "M_2_PI", "M_2_SQRTPI"});
}

/// A constant can be neither assigned to nor follow a type, unless it is being declared.
bool declaresConstant(const kit::Token &before, const kit::Token &after) {
  return after.is("=") || before.isAnyOf({"float", "double", "int", "long", "unsigned", "auto"});
}

/// The words of the type that the preludes give `name`, as joinTypeWords has them. Those of 64 bits
/// are long long for NVRTC, and long elsewhere. Empty if it varies; nothing if they have no such
/// name.
std::optional<std::string> findSuppliedType(std::string_view name) {
  static const std::map<std::string_view, std::string_view> types{
      {"int", "int"},     {"short", "short"},  {"int8_t", "char"},   {"int16_t", "short"},
      {"int32_t", "int"}, {"int64_t", "long"}, {"intptr_t", "long"}, {"intmax_t", "long"}};
  const bool isUnsigned = name.starts_with('u');
  const std::string_view rest = name.substr(isUnsigned ? 1 : 0);
  if (const auto found = types.find(rest);
      found != types.end() && (isUnsigned || name.ends_with("_t")))
    return fmt::format("{} {}", isUnsigned ? "unsigned" : "signed", found->second);
  if (name == "max_align_t" ||
      (name.ends_with("_t") && (rest.starts_with("int_fast") || rest.starts_with("int_least"))))
    return "";
  return std::nullopt;
}

/// Such as "signed long long". Empty unless all of the words are keywords of arithmetic types.
std::string joinTypeWords(kit::Tokens words) {
  std::string sign, size;
  for (const kit::Token &word : words) {
    if (word.isAnyOf({"signed", "unsigned"}))
      sign = word.text;
    else if (word.isAnyOf({"char", "short", "long", "float", "double"}))
      size += fmt::format(" {}", word.text);
    else if (!word.is("int"))
      return "";
  }
  return (sign.empty() && size != " char" ? "signed" : sign) + (size.empty() ? " int" : size);
}

/// The type that the name at `index` is being declared as. Empty if it is not, or if the type is
/// made from another name, and so is likely to be the same as the preludes'.
std::string findDeclaredType(kit::Tokens tokens, std::size_t index) {
  if (kit::tokenAt(tokens, index - 1).isAnyOf({"struct", "class", "union"}))
    return "struct";
  std::size_t start = index, end = index;
  if (kit::tokenAt(tokens, index - 1).is("using") && kit::tokenAt(tokens, index + 1).is("=")) {
    for (end = start = index + 2; kit::tokenAt(tokens, end).isIdentifier();)
      ++end;
    return joinTypeWords(tokens.subspan(start, end - start));
  }
  while (kit::tokenAt(tokens, start - 1).isIdentifier() && !tokens[start - 1].is("typedef"))
    --start;
  const bool isTypedef = start < end && kit::tokenAt(tokens, start - 1).is("typedef") &&
                         kit::tokenAt(tokens, index + 1).isAnyOf({";", ","});
  return isTypedef ? joinTypeWords(tokens.subspan(start, end - start)) : "";
}

/// The directives that must come before the identifier at `index`.
std::string makeWay(kit::Tokens tokens, std::size_t index, bool isGlobal) {
  const kit::Token &name = tokens[index];
  if (isSuppliedMacro(name) &&
      declaresConstant(kit::tokenAt(tokens, index - 1), kit::tokenAt(tokens, index + 1)))
    return fmt::format("#undef {}\n", name.text);
  const std::optional<std::string> supplied = isGlobal ? findSuppliedType(name.text) : std::nullopt;
  const std::string declared = supplied ? findDeclaredType(tokens, index) : "";
  if (declared.empty())
    return "";
  // A name whose type stays must stay too, since a header may ask for it in namespace std.
  std::string renaming = fmt::format("#define {0} __se_own_{0}\n", name.text);
  if (supplied->ends_with("long") && (declared == *supplied || declared == *supplied + " long"))
    return fmt::format("#{} __CUDACC_RTC__\n{}#endif\n", declared == *supplied ? "ifdef" : "ifndef",
                       renaming);
  return declared == *supplied ? "" : renaming;
}

} // namespace

std::string makeWayForOwnNames(std::string text) {
  std::vector<kit::Token> code;
  std::map<std::size_t, std::string> insertions;
  // What is put in a branch that is skipped would shift the lines after it.
  std::vector<kit::Token> branchEnds;
  bool endsBranch = false, followsHash = false;
  kit::Tokenizer tokenizer(text);
  for (kit::Token token; (token = tokenizer.next()).kind != kit::TokenKind::End;) {
    if (token.kind == kit::TokenKind::Newline && std::exchange(endsBranch, false))
      branchEnds.push_back(token);
    if (token.isBlank())
      continue;
    endsBranch |=
        std::exchange(followsHash, token.is("#")) && token.isAnyOf({"else", "elif", "endif"});
    if (!token.inDirective)
      code.push_back(token);
  }

  std::vector<bool> scopes; // Whether each open brace starts one, as that of extern "C" does not.
  for (std::size_t i = 0; i < code.size(); ++i) {
    const kit::Token &token = code[i];
    if (token.is("{"))
      scopes.push_back(kit::tokenAt(code, i - 1).kind != kit::TokenKind::String ||
                       (!scopes.empty() && scopes.back()));
    else if (token.is("}") && !scopes.empty())
      scopes.pop_back();
    else if (token.isIdentifier())
      if (const std::string lines = makeWay(code, i, scopes.empty() || !scopes.back());
          !lines.empty())
        insertions[token.end - token.text.size()] =
            fmt::format("\n{}#line {}\n", lines, token.line);
  }
  if (insertions.empty())
    return text;
  for (const kit::Token &newline : branchEnds)
    if (newline.end > insertions.begin()->first)
      insertions[newline.end].insert(0, fmt::format("#line {}\n", newline.line + 1));

  std::string result;
  std::size_t copied = 0;
  for (const auto &[offset, lines] : insertions) {
    result.append(text, copied, offset - copied).append(lines);
    copied = offset;
  }
  return result.append(text, copied);
}

} // namespace streamexecutor::detail
