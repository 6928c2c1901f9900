#include "opencl/translate/EarlyExits.h"

#include <fmt/format.h>

namespace streamexecutor::opencl::translate {

EarlyExits::Fact EarlyExits::add() {
  consequences_.emplace_back();
  return static_cast<Fact>(consequences_.size() - 1);
}

void EarlyExits::imply(Fact cause, Fact consequence) {
  if (cause != never && consequence != never)
    consequences_[cause].push_back(consequence);
}

void EarlyExits::addReturn(const Token &token, std::size_t position, Fact isPartial) {
  functions_.back().returns.push_back({&token, position, isPartial});
}

void EarlyExits::addCall(const Token &token, std::size_t position, Fact hasBarrier) {
  functions_.back().calls.push_back({&token, position, hasBarrier});
}

void EarlyExits::check() const {
  std::vector<bool> holds(consequences_.size());
  for (std::vector<Fact> pending{always}; !pending.empty();) {
    const Fact fact = pending.back();
    pending.pop_back();
    if (!holds[fact])
      pending.insert(pending.end(), consequences_[fact].begin(), consequences_[fact].end());
    holds[fact] = true;
  }
  for (const Function &function : functions_) {
    const auto barrier = std::find_if(function.calls.rbegin(), function.calls.rend(),
                                      [&](const Point &call) { return holds[call.fact]; });
    for (const Point &exit : function.returns)
      if (holds[exit.fact] && barrier != function.calls.rend() && exit.position < barrier->position)
        refuse(*exit.token,
               fmt::format("a return that only some threads take before the barrier of line {}",
                           barrier->token->line),
               "guard their work with an if instead");
  }
}

} // namespace streamexecutor::opencl::translate
