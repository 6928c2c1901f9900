#include "opencl/translate/Words.h"

#include "common/ConstantExpression.h"
#include "common/Lockstep.h"
#include "common/Tokenizer.h"
#include "opencl/translate/Refusal.h"
#include "opencl/translate/Scalars.h"

#include <fmt/format.h>

namespace streamexecutor::opencl::translate {
namespace {

using Entry = std::pair<std::string_view, std::string_view>;

/// An empty synonym drops the word.
constexpr Entry synonyms[] = {{"__host__", ""},
                              {"__noinline__", ""},
                              {"__grid_constant__", ""},
                              {"register", ""},
                              {"noexcept", ""},
                              {"__forceinline__", "inline"},
                              {"__inline__", "inline"},
                              {"__inline", "inline"},
                              {"__restrict", "__restrict__"},
                              {"__volatile__", "volatile"},
                              {"__align__", "alignas"},
                              {"__alignof__", "alignof"},
                              {"_Static_assert", "static_assert"},
                              {"and", "&&"},
                              {"or", "||"},
                              {"not", "!"},
                              {"xor", "^"},
                              {"bitand", "&"},
                              {"bitor", "|"},
                              {"compl", "~"},
                              {"not_eq", "!="}};

constexpr Entry refusedKeywords[] = {{"template", "a template"},
                                     {"typename", "a template"},
                                     {"class", "a class"},
                                     {"virtual", "a class"},
                                     {"this", "a class"},
                                     {"public", "a class"},
                                     {"private", "a class"},
                                     {"protected", "a class"},
                                     {"friend", "a class"},
                                     {"namespace", "a namespace"},
                                     {"operator", "an overloaded operator"},
                                     {"new", "dynamic allocation"},
                                     {"delete", "dynamic allocation"},
                                     {"auto", "type deduction"},
                                     {"decltype", "type deduction"},
                                     {"__typeof__", "type deduction"},
                                     {"asm", "inline PTX"},
                                     {"__asm__", "inline PTX"},
                                     {"__asm", "inline PTX"},
                                     {"try", "an exception"},
                                     {"throw", "an exception"},
                                     {"__managed__", "managed memory"},
                                     {"__int128", "a 128-bit integer"},
                                     {"__cluster_dims__", "a cluster"}};

/// By how the name starts.
constexpr Entry refusedNames[] = {{"__shfl", "a warp shuffle"},
                                  {"__ballot", "a warp vote"},
                                  {"__any", "a warp vote"},
                                  {"__all", "a warp vote"},
                                  {"__match_", "a warp vote"},
                                  {"__activemask", "a warp vote"},
                                  {"__reduce_", "a warp reduction"},
                                  {"__syncwarp", "a warp barrier"},
                                  {"warpSize", "code that depends on warps"},
                                  {"__syncthreads_", "a counting barrier"},
                                  {"__threadfence", "a fence between blocks"},
                                  {"tex1D", "a texture"},
                                  {"tex2D", "a texture"},
                                  {"tex3D", "a texture"},
                                  {"texCubemap", "a texture"},
                                  {"cudaTexture", "a texture"},
                                  {"surf1D", "a surface"},
                                  {"surf2D", "a surface"},
                                  {"surf3D", "a surface"},
                                  {"cudaSurface", "a surface"},
                                  {"__half", "half precision"},
                                  {"__nv_", "an NVIDIA type"},
                                  {"malloc", "dynamic allocation"},
                                  {"clock", "a clock"},
                                  {"dim3", "a C++ class"},
                                  {"__trap", "a trap"},
                                  {"cuda", "the CUDA runtime"}};

std::string getBaseName(std::string_view header) {
  std::string name(header);
  std::erase_if(name,
                [](char c) { return std::string_view("<>\" ").find(c) != std::string::npos; });
  return name;
}

/// True if the directive is to be kept, as its text now is.
bool simplifyDirective(Token &directive, const Token &next, common::Preprocessed &source) {
  std::vector<Token> words = common::tokenize(directive.text);
  std::erase_if(words, [](const Token &word) { return word.isBlank(); });
  if (words[0].is("include")) {
    const std::string name = getBaseName(directive.text.substr(words[0].text.size()));
    Token header;
    header.text = name;
    if (!header.isAnyOf({"assert.h",       "cassert",
                         "float.h",        "cfloat",
                         "limits.h",       "climits",
                         "math.h",         "cmath",
                         "stdbool.h",      "stddef.h",
                         "cstddef",        "stdint.h",
                         "cstdint",        "stdio.h",
                         "cstdio",         "stdlib.h",
                         "cstdlib",        "cuda.h",
                         "cuda_runtime.h", "device_launch_parameters.h",
                         "vector_types.h", "vector_functions.h"}))
      refuse(directive, fmt::format("the header <{}>", name));
    return false;
  }
  const Token &pragma = tokenAt(words, 1);
  std::string text = '#' + std::string(directive.text);
  if (pragma.is("unroll") && next.isAnyOf({"for", "while", "do"})) {
    const std::int64_t count = evaluateConstant(Tokens(words).subspan(2)).value_or(0);
    if (count <= 0 && words.size() > 2)
      return false;
    text = count > 0 ? fmt::format("#pragma unroll {}", count) : "#pragma unroll";
  } else if (!pragma.is("pack")) {
    return false;
  }
  directive.text = source.keep(std::move(text));
  return true;
}

/// OpenCL's `long` has 64 bits, and its `long long` is reserved for 128.
void simplifyNumber(Token &number, common::Preprocessed &source) {
  std::string text(number.text);
  std::erase(text, '\'');
  for (const std::string_view suffix : {"ll", "LL"})
    if (const std::size_t found = text.find(suffix); found != std::string::npos)
      text.erase(found, 1);
  if (getLiteralType(number) == Scalar::Double && (text.ends_with('l') || text.ends_with('L')))
    refuse(number, "a 'long double' literal");
  if (text != number.text)
    number.text = source.keep(std::move(text));
}

/// For the same reason, printf's %lld and %zu become %ld and %lu. It has no %lf.
void simplifyFormat(Token &format, common::Preprocessed &source) {
  std::string text(format.text);
  for (std::size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at) {
    at = std::min(text.find_first_not_of("-+ #0123456789.", at + 1), text.size());
    if (text[at] == 'l' && text.find_first_of("laAeEfFgG", at + 1) == at + 1)
      text.erase(at, 1);
    else if (text[at] == 'z' || text[at] == 't' || text[at] == 'j')
      text[at] = 'l';
    else if (text[at] == '*')
      refuse(format, "a '*' in a format of printf", "write the width in the format");
  }
  format.text = source.keep(std::move(text));
}

/// C still has trigraphs, which start with two question marks.
void escapeTrigraphs(Token &literal, common::Preprocessed &source) {
  std::string text(literal.text);
  for (std::size_t at = 0; (at = text.find("??", at)) != std::string::npos; at += 2)
    text.insert(at + 1, "\\");
  if (text != literal.text)
    literal.text = source.keep(std::move(text));
}

/// What is dropped must not change a layout.
void checkDropped(Tokens dropped) {
  for (const Token &token : dropped) {
    if (dropped[0].is("[") && token.isAnyOf({"packed", "aligned", "__packed__", "__aligned__"}))
      refuse(token, fmt::format("the attribute [[{}]]", token.text), "use __attribute__");
    if (dropped[0].is("_Pragma") && token.kind == TokenKind::String &&
        token.text.find("pack") != std::string_view::npos)
      refuse(token, "'pack' in a _Pragma", "use #pragma pack");
  }
}

void checkLiteral(const Token &literal) {
  const char quote = literal.kind == TokenKind::String ? '"' : '\'';
  if (literal.text.front() != quote)
    refuse(literal, "a raw or wide literal");
  std::size_t last = 1;
  while (last < literal.text.size() && literal.text[last] != quote)
    last += literal.text[last] == '\\' ? 2 : 1;
  if (last >= literal.text.size())
    reject(literal, "this literal is not closed");
}

/// Applies to the word at `index`, and gives the number of tokens to drop from there on.
std::size_t countDropped(Tokens tokens, std::size_t index) {
  const Token &token = tokens[index], &next = tokenAt(tokens, index + 1);
  if ((token.isAnyOf({"__launch_bounds__", "__maxnreg__", "_Pragma"}) && next.is("(")) ||
      (token.is("[") && next.is("[")))
    return findClosing(tokens, token.is("[") ? index : index + 1) + 1 - index;
  if (token.is("std") && next.is("::"))
    return 2;
  if (token.is("using") && next.is("namespace") && tokenAt(tokens, index + 2).is("std"))
    return 3;
  return token.kind == TokenKind::Skipped;
}

} // namespace

std::vector<Token> simplifyWords(common::Preprocessed &source) {
  const Tokens tokens = source.tokens;
  std::vector<Token> words;
  bool inFormat = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (const std::size_t dropped = countDropped(tokens, i)) {
      checkDropped(tokens.subspan(i, std::min(dropped, tokens.size() - i)));
      i += dropped - 1;
      continue;
    }
    Token token = tokens[i];
    const Token &next = tokenAt(tokens, i + 1);
    inFormat =
        token.is("printf") || (inFormat && (token.is("(") || token.kind == TokenKind::String));
    if (token.kind == TokenKind::Directive && !simplifyDirective(token, next, source))
      continue;
    if (token.kind == TokenKind::Number)
      simplifyNumber(token, source);
    if (token.kind == TokenKind::String || token.kind == TokenKind::Character)
      checkLiteral(token);
    if (token.kind == TokenKind::String)
      escapeTrigraphs(token, source);
    if (token.kind == TokenKind::String && inFormat)
      simplifyFormat(token, source);
    if (token.is("<<") && next.is("<"))
      refuse(token, "a launch from device code ('<<<')");
    for (const auto &[keyword, construct] : refusedKeywords)
      if (token.is(keyword))
        refuse(token, fmt::format("{} ('{}')", construct, keyword));
    if (const auto *found = std::ranges::find(synonyms, token.text, &Entry::first);
        found != std::end(synonyms)) {
      token.text = found->second;
      if (token.text.empty())
        continue;
      token.kind = token.text.size() > 2 ? TokenKind::Identifier : TokenKind::Punctuation;
    }
    words.push_back(token);
  }
  if (const Token *const statement = common::findLockstepCode(words))
    refuse(*statement, "code that counts on a warp's threads moving in step",
           "put __syncthreads() between the steps");
  Token end = tokenAt(tokens, tokens.size() - 1);
  end.kind = TokenKind::End;
  end.text = {};
  words.push_back(end);
  return words;
}

void refuseIfUnsupported(const Token &name) {
  for (const auto &[start, construct] : refusedNames)
    if (name.text.starts_with(start))
      refuse(name, fmt::format("{} ('{}')", construct, name.text));
}

} // namespace streamexecutor::opencl::translate
