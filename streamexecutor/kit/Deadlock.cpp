#include <streamexecutor/kit/detail/Deadlock.h>

#include <fmt/format.h>

#include <cstdio>

namespace streamexecutor::kit {
namespace {

std::string describeWait(const SeHostCall &call, std::uint32_t thread, const SeHostWait &wait) {
  const std::string what = wait.kind == SE_HOST_WAIT_BLOCK
                               ? "a barrier"
                               : fmt::format("a warp {} with mask {:#010x}",
                                             wait.kind == SE_HOST_WAIT_SHUFFLE ? "shuffle"
                                             : wait.kind == SE_HOST_WAIT_MATCH ? "match"
                                                                               : "vote or barrier",
                                             wait.mask);
  return fmt::format("thread {} waits at {}{}", formatIndex(thread, call.block), what,
                     wait.line == 0 ? "" : fmt::format(" on line {}", wait.line));
}

} // namespace

std::string formatIndex(std::uint64_t index, const std::uint32_t (&size)[3]) {
  return fmt::format("({}, {}, {})", index % size[0], index / size[0] % size[1],
                     index / size[0] / size[1]);
}

void reportDeadlock(const SeHostCall &call, std::uint64_t block, std::uint32_t thread,
                    const SeHostWait &wait, std::uint32_t other, const SeHostWait &otherWait,
                    const char *advice) noexcept {
  std::string text;
  try {
    text = fmt::format(" in block {}: {}, {}", formatIndex(block, call.grid),
                       describeWait(call, thread, wait),
                       other == thread ? "which leaves out its own lane"
                                       : "but " + describeWait(call, other, otherWait));
  } catch (const std::bad_alloc &) {
    text.clear();
  }
  std::snprintf(call.message, call.messageCapacity, "a barrier can never complete%s%s",
                text.c_str(), advice);
}

} // namespace streamexecutor::kit
