/// \file
/// What can be known of the user's macros without evaluating conditions: enough to follow most of
/// those that name a header.
#pragma once

#include "code/text/HeaderFiles.h"

#include <unordered_map>

namespace streamexecutor::detail {

/// The branches of conditionals that enclose the current line.
class Conditions {
public:
  /// A place in the text. Whatever was done there has surely been done while `holds` it.
  struct Mark {
    std::size_t depth = 0;
    std::size_t branch = 0;
  };

  void enter() { branches_.push_back(++lastBranch_); }
  void leave() { branches_.pop_back(); }
  std::size_t getDepth() const { return branches_.size(); }
  Mark getMark() const { return {branches_.size(), branches_.empty() ? 0 : branches_.back()}; }
  bool holds(Mark mark) const {
    return mark.depth == 0 ||
           (mark.depth <= branches_.size() && branches_[mark.depth - 1] == mark.branch);
  }

private:
  std::vector<std::size_t> branches_;
  std::size_t lastBranch_ = 0;
};

struct Macro {
  std::string_view parameters; ///< With their parentheses. Empty if it is not like a function.
  std::string_view value;
  std::optional<Conditions::Mark> defined; ///< Absent if its value cannot be known.
  std::vector<std::string_view> choices;   ///< Every value so far, if those are tracked.
  const ScannedFile *definer = nullptr;    ///< Null if several files define it.
};

/// It points into the directives that it is given.
class Macros {
public:
  explicit Macros(const Conditions &conditions) : conditions_(conditions) {}

  /// Records a #define or #undef. `mayBeSkipped` is for one that a guard could hide.
  Macro &note(const Directive &directive, const ScannedFile &file, bool mayBeSkipped);
  /// Null for a name that no directive has mentioned.
  const Macro *find(std::string_view name) const;
  /// The header that an #include's argument names here, if that is certain.
  std::optional<HeaderName> resolveHeader(std::string_view argument) const;

private:
  const Macro *findCertain(std::string_view name) const;
  std::optional<std::string_view> expandArgument(std::string_view argument) const;

  const Conditions &conditions_;
  std::unordered_map<std::string_view, Macro> macros_;
};

} // namespace streamexecutor::detail
