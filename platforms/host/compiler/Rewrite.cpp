#include "host/compiler/Dialect.h"

#include "host/compiler/SharedMemory.h"
#include <streamexecutor/kit/detail/Tokenizer.h>

#include <fmt/format.h>

#include <map>

namespace streamexecutor::host {
namespace {

using kit::Token;
using kit::tokenAt;

class Rewriter {
public:
  explicit Rewriter(std::string_view text) : text_(text), tokens_(kit::tokenize(text)) {
    std::erase_if(tokens_, [](const Token &token) { return token.isBlank(); });
    for (std::size_t i = 0; i < tokens_.size(); ++i)
      mayShadowThreadIdx_ |= at(i).is("threadIdx") && !at(i + 1).is(".");
  }

  std::string rewrite() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (at(i).is("extern"))
        rewriteDynamicShared(i);
      else if (at(i).is("threadIdx") && !mayShadowThreadIdx_)
        rewriteIndexSum(i);
      // It cannot be a macro, because system headers write __attribute__((__noinline__)).
      else if (at(i).is("__noinline__") &&
               !at(i - 1).isAnyOf({"(", ",", "define", "ifndef", "ifdef"}))
        replacements_[i] = "__attribute__((noinline))";
    }
    std::string result;
    std::size_t copied = 0;
    for (const auto &[index, replacement] : replacements_) {
      result.append(text_, copied, at(index).end - at(index).text.size() - copied);
      result += replacement;
      copied = at(index).end;
    }
    return result.append(text_, copied);
  }

private:
  const Token &at(std::size_t index) const { return tokenAt(tokens_, index); }

  bool spells(std::size_t index, std::initializer_list<std::string_view> words) const {
    return std::ranges::all_of(words, [&](std::string_view word) { return at(index++).is(word); });
  }

  /// The index of the ';' or '{' that ends the declaration, or of what follows its macro.
  std::size_t findEnd(std::size_t start) const {
    std::size_t i = start;
    while (i < tokens_.size() && !at(i).isAnyOf({";", "{", "}", "#", "extern"}) &&
           at(i).inDirective == at(start).inDirective)
      ++i;
    return i;
  }

  /// `extern __shared__ T a[];` becomes `static __shared__ T (&a)[] = DynamicShared();`.
  void rewriteDynamicShared(std::size_t keyword) {
    std::size_t first = keyword;
    while (at(first - 1).isAnyOf({"__shared__", "__device__", "volatile", "const"}))
      --first;
    const std::size_t end = findEnd(keyword + 1);
    const kit::Tokens declaration = kit::Tokens(tokens_).subspan(first, end - first);
    if (std::ranges::find(declaration, "__shared__", &Token::text) == declaration.end())
      return;
    for (std::size_t i = keyword + 1; i < end; ++i) {
      if (!at(i).isIdentifier() || !spells(i + 1, {"[", "]"}))
        continue;
      replacements_[keyword] = "static";
      replacements_[i] = fmt::format("(&{})", at(i).text);
      while (i + 1 < end && !at(i + 1).is(","))
        i = at(i + 1).opens() ? std::min(kit::findClosing(tokens_, i + 1), end - 1) : i + 1;
      replacements_[i] = fmt::format("{} __attribute__((aligned({}))) = ::__se::DynamicShared()",
                                     at(i).text, dynamicSharedReferenceAlignment);
    }
  }

  /// Finds threadIdx.x in `... * blockDim.x + threadIdx.x;` or `= threadIdx.x + (T)blockIdx.x ...`.
  void rewriteIndexSum(std::size_t index) {
    if (!spells(index, {"threadIdx", ".", "x"}))
      return;
    const auto isFactor = [&](std::size_t i) {
      return at(i).isAnyOf({"blockIdx", "blockDim"}) && spells(i + 1, {".", "x"});
    };
    const bool isLast = at(index - 1).is("+") && at(index + 3).isAnyOf({";", ")", ","}) &&
                        isFactor(index - (at(index - 2).is(")") ? 5 : 4));
    bool isFirst = false;
    if (at(index - 1).is("=") && at(index + 3).is("+"))
      for (std::size_t i = index + 4; i < index + 12 && !at(i).is(";"); ++i)
        isFirst |= isFactor(i);
    if (!isLast && !isFirst)
      return;
    replacements_[index] = "::__se::ThreadX";
    replacements_[index + 1] = "{";
    replacements_[index + 2] = "}";
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::map<std::size_t, std::string> replacements_;
  bool mayShadowThreadIdx_ = false;
};

} // namespace

std::string rewriteForHost(std::string_view text) { return Rewriter(text).rewrite(); }

} // namespace streamexecutor::host
