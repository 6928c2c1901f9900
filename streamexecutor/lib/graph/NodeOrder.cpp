#include "graph/NodeOrder.h"

#include <algorithm>

namespace streamexecutor::detail {

class NodeOrder::Builder {
public:
  Builder(NodeOrder &order, std::span<const Recording::Call> calls, std::size_t first)
      : order_(order), calls_(calls), first_(first), states_(calls.size() - first) {}

  void addCall(std::uint32_t index) {
    const std::uint32_t operations = calls_[index].operationCount;
    if (operations == 0)
      return;
    const auto node = static_cast<std::uint32_t>(order_.starts_.size() - 1);
    if (findEdges(index) > wideSearch)
      for (const std::uint32_t passed : passed_)
        if (State &state = getState(passed); ++state.wideSearches == maxWideSearches)
          state.node = node;
    order_.starts_.push_back(order_.edges_.size());
    for (std::uint32_t part = 1; part < operations; ++part) {
      order_.edges_.push_back(node + part - 1);
      order_.starts_.push_back(order_.edges_.size());
    }
    getState(index).node = node + operations - 1;
  }

private:
  static constexpr std::size_t wideSearch = 32;
  static constexpr std::uint32_t maxWideSearches = 8;

  struct State {
    std::optional<std::uint32_t> node; ///< When this node is done, so is the call.
    /// The latest call without a node that this one is known to follow. Zero for none.
    std::uint32_t latestPassed = 0;
    std::uint32_t seenBy = 0; ///< The latest call whose search needs nothing more from this one.
    std::uint32_t wideSearches = 0;
  };
  State &getState(std::uint32_t index) { return states_[index - first_]; }

  /// Adds edges to the nodes that a call follows, searching through the calls that have none. Gives
  /// the number of calls that it looked at.
  std::size_t findEdges(std::uint32_t index) {
    std::vector<std::uint32_t> &edges = order_.edges_;
    std::uint32_t &latestPassed = getState(index).latestPassed;
    std::size_t cost = 0;
    passed_.clear();
    const auto visit = [&](const Recording::Call &call) {
      cost += call.after.size();
      for (const std::uint32_t earlier : call.after) {
        if (earlier < first_)
          continue;
        const State &state = getState(earlier);
        if (!state.node) {
          pending_.push_back(earlier);
          continue;
        }
        edges.push_back(*state.node);
        // In a loop of forks and joins, each join lists the one before, which its branches imply.
        if (state.latestPassed != 0)
          getState(state.latestPassed).seenBy = index;
        latestPassed = std::max(latestPassed, state.latestPassed);
      }
    };
    visit(calls_[index]);
    while (!pending_.empty()) {
      const std::uint32_t next = pending_.back();
      pending_.pop_back();
      if (std::exchange(getState(next).seenBy, index) != index) {
        passed_.push_back(next);
        latestPassed = std::max(latestPassed, next);
        visit(calls_[next]);
      }
    }
    const auto own = edges.begin() + static_cast<std::ptrdiff_t>(order_.starts_.back());
    std::sort(own, edges.end());
    edges.erase(std::unique(own, edges.end()), edges.end());
    return cost;
  }

  NodeOrder &order_;
  const std::span<const Recording::Call> calls_;
  const std::size_t first_;
  std::vector<State> states_;
  std::vector<std::uint32_t> pending_;
  std::vector<std::uint32_t> passed_; ///< The calls that the latest search went through.
};

NodeOrder::NodeOrder(const Recording &recording, std::size_t first, std::size_t last) {
  Builder builder(*this, std::span(recording.calls).first(last), first);
  for (std::size_t index = first; index < last; ++index)
    builder.addCall(static_cast<std::uint32_t>(index));
}

} // namespace streamexecutor::detail
