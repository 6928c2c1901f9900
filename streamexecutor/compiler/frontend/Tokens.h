/// \file
/// The tokens that Clang's parser was given. A source gives the same ones each time it is read, so
/// a position among them still means something in the next reading, when no location does.
#pragma once

#include "compiler/frontend/AsmStrings.h"

#include <clang/Lex/Preprocessor.h>

#include <map>

namespace streamexecutor::compiler {

/// Ranges of positions, as a start and the end that goes with it.
using TokenRanges = std::map<std::size_t, std::size_t>;

bool contains(const TokenRanges &ranges, std::size_t position);

/// What a reading leaves out.
struct Omissions {
  TokenRanges declarations;
  TokenRanges bodies; ///< Whole functions, which stay declared.
};

class TokenLog {
public:
  /// Records from now on. The parser gets a semicolon for each token in `hidden`.
  TokenLog(clang::Preprocessor &preprocessor, const TokenRanges &hidden);
  TokenLog(const TokenLog &) = delete;

  std::size_t size() const { return entries_.size(); }
  /// Past the end, this gives eof.
  clang::tok::TokenKind getKind(std::size_t position) const;
  /// Empty unless it is an identifier.
  llvm::StringRef getName(std::size_t position) const;
  clang::SourceLocation getLocation(std::size_t position) const;
  bool isInSystemHeader(std::size_t position) const;
  llvm::StringRef getFileName(std::size_t position) const;
  /// The token at `location`, or else the last one before it.
  std::size_t find(clang::SourceLocation location) const;

private:
  struct Entry {
    clang::tok::TokenKind kind;
    clang::SourceLocation location;
    const clang::IdentifierInfo *identifier;
  };

  const clang::SourceManager &sources_;
  std::vector<Entry> entries_;
  PercentHider percents_;
  /// Filled when first needed, which for most sources is never.
  mutable llvm::DenseMap<clang::SourceLocation, std::size_t> positions_;
  mutable std::size_t indexed_ = 0;
};

} // namespace streamexecutor::compiler
