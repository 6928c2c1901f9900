/// \file
/// The C preprocessor, for text whose own includes are already in it. Unlike a compiler's, it
/// remembers where in the text each token came from, and it goes on after an error.
#pragma once

#include <streamexecutor/kit/detail/Token.h>

#include <forward_list>

namespace streamexecutor::kit {

/// Its tokens point into the source and into this object, which can be moved but not copied.
class Preprocessed {
public:
  Preprocessed() = default;
  Preprocessed(Preprocessed &&) = default;
  Preprocessed &operator=(Preprocessed &&) = default;

  /// No blanks or comments, but there are Directive and Skipped tokens.
  std::vector<Token> tokens;
  /// The first error, with its file and line. Empty if there was none.
  std::string error;

  void fail(const Token &token, std::string_view message) {
    if (error.empty())
      error = describeErrorAt(token, message);
  }
  /// Gives `text` this object's lifetime.
  std::string_view keep(std::string text) { return texts_.emplace_front(std::move(text)); }

private:
  std::forward_list<std::string> texts_;
};

/// `predefined` is read first, and holds directives such as those of getDefinitions.
Preprocessed preprocess(std::string_view text, std::string_view file = {},
                        std::string_view predefined = {});

/// A compiler's -D and -U options, in any of nvcc's spellings, as directives. The list ends with
/// a null, and may itself be null.
std::string getDefinitions(const char *const *options);

} // namespace streamexecutor::kit
