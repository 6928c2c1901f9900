/// \file
/// Watches what a source includes, and passes over missing headers that only host code can need.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace streamexecutor::compiler {

struct Includes {
  std::vector<std::string> files; ///< All but the built-in ones.
  /// The system's headers might do better than the built-in ones.
  bool wantsSystemHeaders = false;
  /// A warning for each header that was passed over.
  std::string missing;
  /// Set if one of those is not known to be for the host, and so might matter to device code.
  std::string unknownMissing;
  /// Whether, after that one, the source tested a macro which it might have defined.
  bool testsItsMacros = false;
};

/// Adds to `includes` while the preprocessor runs.
void watchIncludes(clang::Preprocessor &preprocessor, bool passesOverMissing, Includes &includes);

/// The macros that name nvcc make the toolkit's headers use its extensions. This hides them there.
void hideNvccFromSystemHeaders(clang::Preprocessor &preprocessor);

} // namespace streamexecutor::compiler
