/// \file
/// The preprocessor's macros: their definitions, and their replacement in a stream of tokens.
#pragma once

#include <streamexecutor/kit/detail/Preprocessor.h>

#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>

namespace streamexecutor::kit {

class MacroExpander {
public:
  /// Errors, and the text of the tokens that it makes, go to `result`.
  explicit MacroExpander(Preprocessed &result) : result_(result) {}

  /// `words` is what follows "#define".
  void define(Tokens words);
  void undefine(std::string_view name) { macros_.erase(name); }
  bool isDefined(std::string_view name) const { return macros_.contains(name); }

  /// Expands what `read` gives, up to an End token. `read` may define and undefine macros.
  std::vector<Token> expand(const std::function<Token()> &read);
  std::vector<Token> expand(Tokens tokens);

private:
  struct Macro {
    std::vector<std::string_view> parameters;
    std::vector<Token> body;
    bool takesArguments = false;
    bool isVariadic = false;
    bool isExpanding = false;
  };
  using Arguments = std::vector<std::vector<Token>>;
  class Input;

  bool replace(Token &name, Input &input);
  bool replaceBuiltin(Token &name);
  std::optional<Arguments> readArguments(const Macro &macro, Token &name, Input &input);
  std::vector<Token> substitute(const Macro &macro, const Arguments &arguments);
  Token stringize(Tokens tokens);
  void paste(Token &left, const Token &right);
  bool spend(std::size_t amount);

  Preprocessed &result_;
  std::unordered_map<std::string_view, std::shared_ptr<Macro>> macros_;
  std::size_t budget_ = std::size_t{1} << 22; ///< Stops macros that multiply without end.
  unsigned depth_ = 0;
  unsigned counter_ = 0;
};

} // namespace streamexecutor::kit
