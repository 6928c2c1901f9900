#include "graph/Recording.h"

#include "support/Text.h"

namespace streamexecutor::detail {
namespace {

std::string listSteps(const std::vector<std::uint32_t> &steps) {
  std::vector<std::string> numbers;
  numbers.reserve(steps.size());
  for (const std::uint32_t step : steps)
    numbers.push_back(fmt::format("step {}", step + 1));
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
  const std::size_t shared = std::min(original.calls.size(), updated.calls.size());
  for (std::size_t i = 0; i < shared; ++i) {
    const Recording::Call &was = original.calls[i];
    const Recording::Call &now = updated.calls[i];
    if (was.name != now.name)
      return invalid("step {} was a {}, and is now a {}", i + 1, was.name, now.name);
    if (was.operationCount > 0 && now.operationCount > 0 &&
        !isSameKernel(original.operations[was.firstOperation],
                      updated.operations[now.firstOperation]))
      return invalid("step {}, a {}, now has another kernel of that name, or other options", i + 1,
                     was.name);
    if (was.after != now.after)
      return invalid("step {}, a {}, followed {} and now follows {}", i + 1, was.name,
                     listSteps(was.after), listSteps(now.after));
  }
  if (original.calls.size() == updated.calls.size())
    return Error::success();
  const bool added = updated.calls.size() > shared;
  return invalid("step {}, a {}, is {}: the graph has {} steps and the update {}", shared + 1,
                 (added ? updated : original).calls[shared].name, added ? "new" : "missing",
                 original.calls.size(), updated.calls.size());
}

std::string toGraphviz(const Recording &recording) {
  std::string text = "digraph {\n  node [shape=box];\n";
  for (std::size_t i = 0; i < recording.calls.size(); ++i) {
    const Recording::Call &call = recording.calls[i];
    text += fmt::format(
        "  step{} [label=\"{}{}\"];\n", i + 1, quote(call.name),
        call.operationCount == 1 ? getDetails(recording.operations[call.firstOperation]) : "");
    for (const std::uint32_t earlier : call.after)
      text += fmt::format("  step{} -> step{};\n", earlier + 1, i + 1);
  }
  return text + "}\n";
}

} // namespace streamexecutor::detail
