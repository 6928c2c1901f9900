#include <streamexecutor/kit/detail/KernelFinder.h>

#include <streamexecutor/kit/detail/Preprocessor.h>
#include <streamexecutor/kit/detail/Tokenizer.h>

#include <utility>

namespace streamexecutor::kit {
namespace {

/// A namespace or an `extern "C"` block.
struct Scope {
  std::string prefix;
  bool isExternC = false;
  bool isFromMacro = false;
};

bool isAttribute(const Token &token) {
  return token.isAnyOf({"__launch_bounds__", "__attribute__", "__declspec", "__cluster_dims__",
                        "__maxnreg__", "__block_size__", "alignas", "decltype", "_Pragma"});
}

bool isCode(const Token &token) {
  return token.kind != TokenKind::Directive && token.kind != TokenKind::Skipped;
}

/// Splits at commas outside template arguments, and leaves out what a function type cannot hold.
std::vector<std::string> spellParameters(Tokens tokens) {
  std::vector<std::string> parameters;
  std::vector<Token> words;
  std::ptrdiff_t angles = 0;
  for (const Tokens run : splitAtCommas(tokens)) {
    for (const Token &token : run) {
      if (token.is("=") && angles <= 0)
        break;
      angles += token.is("<") - token.is(">") - 2 * token.is(">>");
      if (isCode(token) && !token.is("__grid_constant__"))
        words.push_back(token);
    }
    if (angles > 0 && run.data() + run.size() != tokens.data() + tokens.size()) {
      words.push_back(run.data()[run.size()]);
      continue;
    }
    if (words.size() != 1 || !words[0].is("void"))
      parameters.push_back(joinTokens(words));
    words.clear();
    angles = 0;
  }
  return parameters;
}

class Finder {
public:
  Finder(std::string_view text, std::size_t offset, const Scope &scope, unsigned depth,
         std::vector<KernelDefinition> &kernels)
      : text_(text), offset_(offset), depth_(depth), scopes_{scope}, kernels_(kernels) {}

  void search(std::string_view predefined) {
    const Preprocessed source = preprocess(text_, {}, predefined);
    const Tokens tokens = source.tokens;
    std::size_t start = 0; // Of the declaration being read.
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token &token = tokens[i];
      if (token.kind == TokenKind::Skipped && i == start)
        searchBranch(token, predefined);
      if (token.isAnyOf({"(", "["})) {
        i = findClosing(tokens, i);
      } else if (token.is("{")) {
        const Tokens head = tokens.subspan(start, i - start);
        if (!enterScope(head, token) && (i = findClosing(tokens, i)) < tokens.size())
          readDefinition(head, tokens[i]);
        start = i + 1;
      } else if (token.isAnyOf({";", "}"}) || (i == start && !isCode(token))) {
        if (token.is("}") && scopes_.size() > 1)
          scopes_.pop_back();
        start = i + 1;
      }
    }
  }

private:
  static constexpr std::size_t deepestNesting = 64;

  void searchBranch(const Token &branch, std::string_view predefined) {
    if (depth_ < deepestNesting && branch.text.find("__global__") != std::string_view::npos)
      Finder(branch.text, offset_ + branch.end - branch.text.size(), scopes_.back(), depth_ + 1,
             kernels_)
          .search(predefined);
  }

  bool enterScope(Tokens head, const Token &brace) {
    if (scopes_.size() > deepestNesting)
      return false;
    Scope scope = scopes_.back();
    scope.isFromMacro |= brace.expanded;
    const auto keyword = std::ranges::find(head, "namespace", &Token::text);
    if (keyword != head.end()) {
      for (auto word = keyword + 1; word != head.end() && !isAttribute(*word); ++word)
        if (word->isIdentifier() && !word->is("inline"))
          scope.prefix.append(word->text).append("::");
    } else if (head.size() >= 2 && head[head.size() - 2].is("extern")) {
      scope.isExternC = head.back().is("\"C\"");
    } else {
      return false;
    }
    scopes_.push_back(std::move(scope));
    return true;
  }

  void readDefinition(Tokens head, const Token &closingBrace) {
    KernelDefinition kernel;
    kernel.isExternC = scopes_.back().isExternC;
    kernel.end = offset_ + closingBrace.end;
    bool isKernel = false;
    for (std::size_t i = 0; i < head.size(); ++i) {
      const Token &token = head[i];
      isKernel |= token.isAnyOf({"__global__", "__kernel"}) ||
                  (token.is("kernel") && tokenAt(head, i + 1).isIdentifier());
      kernel.isTemplate |= token.is("template");
      kernel.isExternC |= token.is("\"C\"");
      if (!token.opens())
        continue;
      const std::size_t open = std::exchange(i, findClosing(head, i));
      if (i == head.size())
        return;
      const Token &before = tokenAt(head, open - 1);
      if (before.is("__launch_bounds__"))
        kernel.launchBounds = joinTokens(head.subspan(open + 1, i - open - 1));
      // A macro from one of the compiler's headers may also take arguments, so the last list wins.
      if (isKernel && token.is("(") && before.isIdentifier() && !isAttribute(before) &&
          !before.is("noexcept"))
        readDeclarator(head.first(i + 1), open, kernel);
    }
    kernel.isInScopeAtEnd &= !(closingBrace.expanded && scopes_.back().isFromMacro);
    if (!kernel.name.empty())
      kernels_.push_back(std::move(kernel));
  }

  void readDeclarator(Tokens head, std::size_t open, KernelDefinition &kernel) const {
    std::size_t first = open - 1;
    while (tokenAt(head, first - 1).is("::") && tokenAt(head, first - 2).isIdentifier() &&
           !head[first - 2].is("void"))
      first -= 2;
    kernel.name.clear();
    for (const Token &word : head.subspan(first, open - first))
      kernel.name += word.text;
    kernel.qualifiedName = scopes_.back().prefix + kernel.name;
    kernel.isInScopeAtEnd = first + 1 == open;

    // The list as written is right whatever its macros turn out to mean to the compiler.
    if (head[open].expanded || head.back().expanded) {
      kernel.parameters = spellParameters(head.subspan(open + 1, head.size() - open - 2));
      return;
    }
    std::vector<Token> written =
        tokenize(text_.substr(head[open].end, head.back().end - 1 - head[open].end));
    kernel.isInScopeAtEnd &= std::ranges::none_of(written, [](const Token &token) {
      return token.inDirective || (!token.isBlank() && token.text.find('\n') != token.text.npos);
    });
    std::erase_if(written, [](const Token &token) { return token.isBlank() || token.inDirective; });
    kernel.parameters = spellParameters(written);
  }

  std::string_view text_;
  std::size_t offset_;
  unsigned depth_;
  std::vector<Scope> scopes_;
  std::vector<KernelDefinition> &kernels_;
};

} // namespace

std::vector<KernelDefinition> findKernels(std::string_view text, std::string_view predefined) {
  std::vector<KernelDefinition> kernels;
  Finder(text, 0, {}, 0, kernels).search(predefined);
  return kernels;
}

} // namespace streamexecutor::kit
