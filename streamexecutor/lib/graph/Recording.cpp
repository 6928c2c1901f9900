#include "graph/Recording.h"

#include "support/Text.h"

#include <functional>
#include <unordered_set>

namespace streamexecutor::detail {
namespace {

/// The steps that a call follows, directly or through joins, ascending.
std::vector<std::uint32_t> findEarlierSteps(const Recording &recording,
                                            const Recording::Call &call) {
  std::vector<std::uint32_t> steps;
  std::unordered_set<std::uint32_t> seen;
  for (std::vector<std::uint32_t> pending = call.after; !pending.empty();) {
    const Recording::Call &earlier = recording.calls[pending.back()];
    const bool isNew = seen.insert(pending.back()).second;
    pending.pop_back();
    if (isNew && earlier.isJoin())
      pending.insert(pending.end(), earlier.after.begin(), earlier.after.end());
    else if (isNew)
      steps.push_back(earlier.step);
  }
  std::ranges::sort(steps);
  return steps;
}

std::string listSteps(const std::vector<std::uint32_t> &steps) {
  std::vector<std::string> numbers;
  numbers.reserve(steps.size());
  for (const std::uint32_t step : steps)
    numbers.push_back(fmt::format("step {}", step));
  return steps.empty() ? "no step" : joinWithCommas(numbers);
}

bool isSameKernel(const Operation &a, const Operation &b) {
  const auto *first = std::get_if<LaunchOp>(&a);
  const auto *second = std::get_if<LaunchOp>(&b);
  return !first || !second ||
         (first->kernel->handle == second->kernel->handle &&
          first->kernel->launchFlags == second->kernel->launchFlags &&
          first->kernel->cluster == second->kernel->cluster);
}

std::string quote(std::string_view text) {
  std::string quoted;
  for (const char c : text) {
    if (c == '"' || c == '\\')
      quoted += '\\';
    quoted += c >= ' ' && c <= '~' ? c : '?';
  }
  return quoted;
}

std::string getDetails(const Operation &operation) {
  if (const auto *op = std::get_if<LaunchOp>(&operation)) {
    const SeLaunch &l = op->launch;
    return fmt::format("\\n{}x{}x{} blocks of {}x{}x{}", l.grid[0], l.grid[1], l.grid[2],
                       l.block[0], l.block[1], l.block[2]);
  }
  if (const auto *op = std::get_if<CopyOp>(&operation))
    return fmt::format("\\n{} bytes", op->copy.rowBytes * op->copy.rows * op->copy.slices);
  if (const auto *op = std::get_if<FillOp>(&operation))
    return fmt::format("\\n{} bytes", op->bytes);
  return "";
}

} // namespace

Error compareSteps(const Recording &original, const Recording &updated) {
  // Up to here both have the same joins, so no step needs them spelled out.
  const auto firstDifference =
      std::ranges::mismatch(original.calls, updated.calls, [](const auto &a, const auto &b) {
        return a.step == b.step && a.after == b.after;
      }).in1;
  const auto findStep = [](auto from, const Recording &recording) {
    return std::find_if_not(from, recording.calls.end(), std::mem_fn(&Recording::Call::isJoin));
  };
  auto was = findStep(original.calls.begin(), original);
  auto now = findStep(updated.calls.begin(), updated);
  for (; was != original.calls.end() && now != updated.calls.end();
       was = findStep(was + 1, original), now = findStep(now + 1, updated)) {
    if (was->name != now->name)
      return invalid("step {} was a {}, and is now a {}", was->step, was->name, now->name);
    if (was->operationCount > 0 && now->operationCount > 0 &&
        !isSameKernel(original.operations[was->firstOperation],
                      updated.operations[now->firstOperation]))
      return invalid("step {}, a {}, now has another kernel of that name, or other options",
                     was->step, was->name);
    if (was < firstDifference)
      continue;
    const std::vector<std::uint32_t> followed = findEarlierSteps(original, *was);
    const std::vector<std::uint32_t> follows = findEarlierSteps(updated, *now);
    if (followed != follows)
      return invalid("step {}, a {}, followed {} and now follows {}", was->step, was->name,
                     listSteps(followed), listSteps(follows));
  }
  if (original.stepCount == updated.stepCount)
    return Error::success();
  const bool added = updated.stepCount > original.stepCount;
  const Recording::Call &call = added ? *now : *was;
  return invalid("step {}, a {}, is {}: the graph has {} steps and the update {}", call.step,
                 call.name, added ? "new" : "missing", original.stepCount, updated.stepCount);
}

std::string toGraphviz(const Recording &recording) {
  const auto getNode = [&](std::size_t index) {
    const Recording::Call &call = recording.calls[index];
    return call.isJoin() ? fmt::format("join{}", index) : fmt::format("step{}", call.step);
  };
  std::string text = "digraph {\n  node [shape=box];\n";
  for (std::size_t i = 0; i < recording.calls.size(); ++i) {
    const Recording::Call &call = recording.calls[i];
    if (call.isJoin())
      text += fmt::format("  {} [shape=point];\n", getNode(i));
    else
      text += fmt::format(
          "  {} [label=\"{}{}\"];\n", getNode(i), quote(call.name),
          call.operationCount == 1 ? getDetails(recording.operations[call.firstOperation]) : "");
    for (const std::uint32_t earlier : call.after)
      text += fmt::format("  {} -> {};\n", getNode(earlier), getNode(i));
  }
  return text + "}\n";
}

} // namespace streamexecutor::detail
