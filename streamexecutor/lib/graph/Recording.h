#pragma once

#include "memory/Rows.h"
#include "queue/Operation.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace streamexecutor::detail {

/// What was queued on a recording stream and its branches, in the order of the calls.
struct Recording {
  /// One call by the user, or else a join: a point that follows several calls, so that each branch
  /// that starts there need not list them all.
  struct Call {
    bool isJoin() const noexcept { return step == 0; }

    std::uint32_t step = 0;             ///< Its number among the user's calls, from 1.
    std::string name{};                 ///< "launch of 'blur'".
    std::vector<std::uint32_t> after{}; ///< Earlier calls, ascending.
    /// It is these operations, one after the other. A call with nothing to do has none, and stays
    /// a step so that an update may give it work.
    std::uint32_t firstOperation = 0;
    std::uint32_t operationCount = 0;
    /// What its operations name, which the recording also lists once below.
    std::vector<Allocation *> memory{};
    std::vector<Registration *> host{};
    std::vector<Write> writes{};
  };

  /// The graph owns allocated host memory. A registration is the user's, and may be dropped.
  struct HostUse {
    std::weak_ptr<Registration> registration;
    std::shared_ptr<Registration> owner;
  };

  std::vector<Call> calls;
  std::uint32_t stepCount = 0;
  std::vector<Operation> operations;
  std::unordered_map<const AllocationHeader *, AllocationRef> memory;
  std::vector<HostUse> host;
  std::vector<TransferNote> transfers;
  std::vector<Rows> hostDestinations;
};

/// Sorts `items`, and keeps one of each.
template <typename T> void removeDuplicates(std::vector<T> &items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// Nothing if an update to `updated` is allowed; otherwise the first difference.
Error compareSteps(const Recording &original, const Recording &updated);

std::string toGraphviz(const Recording &recording);

} // namespace streamexecutor::detail
