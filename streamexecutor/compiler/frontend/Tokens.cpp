#include "compiler/frontend/Tokens.h"

namespace streamexecutor::compiler {

bool contains(const TokenRanges &ranges, std::size_t position) {
  const auto after = ranges.upper_bound(position);
  return after != ranges.begin() && position < std::prev(after)->second;
}

TokenLog::TokenLog(clang::Preprocessor &preprocessor, const TokenRanges &hidden)
    : sources_(preprocessor.getSourceManager()) {
  preprocessor.setTokenWatcher([this, &hidden, &preprocessor](const clang::Token &token) {
    entries_.push_back({token.getKind(), token.getLocation(),
                        token.is(clang::tok::identifier) ? token.getIdentifierInfo() : nullptr});
    // The watcher is shown the parser's own token. Editing the text instead would not reach one of
    // several declarations that a macro makes.
    auto &replaced = const_cast<clang::Token &>(token);
    percents_.change(replaced, preprocessor);
    if (token.is(clang::tok::eof) || !contains(hidden, size() - 1))
      return;
    replaced.startToken();
    replaced.setKind(clang::tok::semi);
    replaced.setLocation(entries_.back().location);
  });
}

clang::tok::TokenKind TokenLog::getKind(std::size_t position) const {
  return position < size() ? entries_[position].kind : clang::tok::eof;
}

llvm::StringRef TokenLog::getName(std::size_t position) const {
  return getKind(position) == clang::tok::identifier ? entries_[position].identifier->getName()
                                                     : "";
}

clang::SourceLocation TokenLog::getLocation(std::size_t position) const {
  return entries_[position].location;
}

bool TokenLog::isInSystemHeader(std::size_t position) const {
  return sources_.isInSystemHeader(getLocation(position));
}

llvm::StringRef TokenLog::getFileName(std::size_t position) const {
  const clang::PresumedLoc place = sources_.getPresumedLoc(getLocation(position));
  return place.isValid() ? place.getFilename() : "";
}

std::size_t TokenLog::find(clang::SourceLocation location) const {
  for (; indexed_ < size(); ++indexed_)
    positions_.try_emplace(getLocation(indexed_), indexed_);
  if (const auto exact = positions_.find(location); exact != positions_.end())
    return exact->second;
  const clang::SourceLocation wanted = sources_.getExpansionLoc(location);
  const auto after = llvm::partition_point(entries_, [&](const Entry &entry) {
    return !sources_.isBeforeInTranslationUnit(wanted, sources_.getExpansionLoc(entry.location));
  });
  return after == entries_.begin() ? 0 : after - entries_.begin() - 1;
}

} // namespace streamexecutor::compiler
