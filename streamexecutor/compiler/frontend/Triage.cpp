#include "compiler/frontend/Triage.h"

#include "compiler/CpuAbi.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace streamexecutor::compiler {

bool Triage::isReached(const Problem &problem) const {
  if (!problem.position)
    return true;
  const auto path = outline_.find(*problem.position);
  return path.empty() || path.front()->isReached;
}

/// Code that used what is left out would normally fail to compile. But it would silently use
/// another overload, an outer variable or a template's general form, if there is one.
bool Triage::mayChangeMeaning(llvm::ArrayRef<const Declaration *> path,
                              const Problem &problem) const {
  const Declaration &omitted = *path.back();
  // If no header is missing, the namespace is misspelt.
  if (omitted.isUsingDirective)
    return !lacksHeaders_;
  const bool hasBody = omitted.body != SIZE_MAX;
  if (omitted.isHostFunction || (problem.changesTarget && !hasBody))
    return false;
  // No kernel has a long double with which to choose this overload or specialisation.
  if (problem.isAboutLongDouble && (hasBody || !omitted.members.empty()))
    return false;
  if (!problem.redeclaredName.empty() && outline_.isMentioned(problem.redeclaredName))
    return true;
  // A library's declaration fails for a type that we lack, so no kernel can have one to pass.
  if (path.front()->isInSystemHeader)
    return false;
  return llvm::any_of(omitted.names, [&](const std::string &name) {
    const auto isRival = [&](const Declaration *other) {
      return other != &omitted && !other->isHostFunction &&
             llvm::is_contained(other->names, name) &&
             !contains(omissions_.declarations, other->begin);
    };
    return outline_.isMentioned(name) &&
           (llvm::any_of(outline_.findDeclarers(name), isRival) ||
            (path.size() > 1 && path.end()[-2]->hasBases) ||
            (path.size() > 1 &&
             llvm::any_of(llvm::make_pointer_range(path.end()[-2]->members), isRival)));
  });
}

bool Triage::omitOne(const Problem &problem, const Omissions &before) {
  if (!problem.position)
    return false;
  auto path = outline_.find(*problem.position);
  if (path.empty())
    return false;
  const Declaration &innermost = *path.back();
  if (path.front()->isWanted)
    return false;
  // Clang does not skip a body that is constexpr, or that gives its function's type.
  if (*problem.position >= innermost.body && !contains(before.bodies, innermost.begin)) {
    omissions_.bodies.emplace(innermost.begin, innermost.end);
    return true;
  }
  if (!innermost.isOptionalMember)
    path.resize(1);
  const Declaration &omitted = *path.back();
  if (contains(before.declarations, omitted.begin) || mayChangeMeaning(path, problem))
    return false;
  TokenRanges &ranges = omissions_.declarations;
  if (!contains(ranges, omitted.begin)) {
    ranges.erase(ranges.lower_bound(omitted.begin), ranges.lower_bound(omitted.end));
    ranges.emplace(omitted.begin, omitted.end);
  }
  return true;
}

bool Triage::omit(llvm::ArrayRef<Problem> problems) {
  // Host code goes first, since an error there can make Clang misread what follows.
  std::vector<Problem> chosen, reached;
  for (const Problem &problem : problems)
    (isReached(problem) ? reached : chosen).push_back(problem);
  if (chosen.empty()) {
    chosen = reached;
    if (relevant_.empty())
      relevant_ = reached;
  }
  const Omissions before = omissions_;
  for (const Problem &problem : chosen) {
    if (!omitOne(problem, before)) {
      const auto isSame = [&](const Problem &known) { return known.text == problem.text; };
      if (llvm::none_of(relevant_, isSame))
        relevant_.push_back(problem);
      return false;
    }
    passedOver_.push_back(problem);
  }
  return !chosen.empty();
}

void Triage::blameBodies(llvm::ArrayRef<std::size_t> positions) {
  relevant_.clear();
  for (const Problem &problem : passedOver_)
    if (llvm::any_of(positions, [&](std::size_t position) {
          return outline_.find(*problem.position).back()->contains(position);
        }))
      relevant_.push_back(problem);
}

std::string Triage::report() const {
  constexpr std::size_t mostErrors = 20;
  std::string text, others;
  for (const Problem &problem :
       llvm::ArrayRef(relevant_.empty() ? passedOver_ : relevant_).take_front(mostErrors))
    text += problem.text;
  // A declaration that was left out for an error of its own may be why a type is unknown.
  const bool lacksType = llvm::Regex("unknown type name|no template named").match(text);
  std::size_t count = 0;
  for (const Problem &problem : passedOver_) {
    const auto path = outline_.find(*problem.position);
    const bool mayMatter = !path.front()->isInSystemHeader && !path.back()->isHostFunction &&
                           (lacksType || *problem.position >= path.back()->body);
    if (mayMatter && count < mostErrors && !llvm::StringRef(text + others).contains(problem.text)) {
      others += problem.text;
      ++count;
    }
  }
  return others.empty() ? text : text + std::string(otherErrorsNote) + others;
}

std::string Triage::listPassedOver() const {
  std::string text;
  for (const Problem &problem : passedOver_) {
    const auto lines = llvm::split(problem.text, '\n');
    const auto first =
        llvm::find_if(lines, [](llvm::StringRef line) { return line.contains("error: "); });
    text += ("passed over " + *first + "\n").str();
  }
  return text;
}

} // namespace streamexecutor::compiler
