#pragma once

#include <cstddef>
#include <vector>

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

} // namespace streamexecutor::detail
