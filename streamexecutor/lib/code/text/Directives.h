/// \file
/// Finds the preprocessor directives of a file, without evaluating any.
#pragma once

#include "support/Errors.h"
#include "support/Text.h"

namespace streamexecutor::detail {

enum class DirectiveKind {
  If,
  Else,
  Endif,
  Include,
  IncludeNext,
  Define,
  Undef,
  Once,
  Line,
  Other
};

struct Directive {
  DirectiveKind kind;
  std::string keyword;  ///< "ifdef", "elif", ...
  std::string argument; ///< The rest, trimmed, without comments or line splices.
  std::size_t begin;    ///< Of the '#'.
  std::size_t end;      ///< Past the newline.
  std::size_t line;
  std::size_t nextLine;
};

struct ScannedFile {
  std::string text;
  /// In order, with balanced conditionals. None is of the kind Other.
  std::vector<Directive> directives;
  /// The macro of an include guard around the whole file, or empty.
  std::string guard;
  std::size_t guardIndex = 0; ///< The guard's #ifndef among `directives`.
  bool mentionsOnce = false;  ///< It has a `#pragma once`, perhaps under a condition.
  bool isProtected = false;   ///< Including it a second time surely does nothing.
};

/// `text` is from decodeSource. Fails with "<name>:<line>: ..." if a comment or conditional is left
/// open, since that would swallow the text of the file that includes this one.
Expected<ScannedFile> scanDirectives(std::string text, std::string_view name);

/// The identifier that `text` starts with, which may be empty.
std::string_view leadingIdentifier(std::string_view text);

} // namespace streamexecutor::detail
