#include "support/Gate.h"

#include <gtest/gtest.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace streamexecutor::test {

constexpr std::chrono::seconds patience{60};

struct Gate::State {
  std::mutex mutex;
  std::condition_variable changed;
  bool reached = false;
  std::optional<Error> result;

  Error waitUntilOpen() {
    std::unique_lock lock(mutex);
    reached = true;
    changed.notify_all();
    if (!changed.wait_for(lock, patience, [&] { return result.has_value(); }))
      ADD_FAILURE() << "a gate was never opened: some call waited for the stream that it holds";
    return result.value_or(Error::success());
  }
};

Gate::Gate(Stream &stream) : state_(std::make_shared<State>()) {
  stream.thenCallback([state = state_] { return state->waitUntilOpen(); });
}

void Gate::open(const Error &result) {
  const std::lock_guard lock(state_->mutex);
  if (!state_->result)
    state_->result = result;
  state_->changed.notify_all();
}

void Gate::waitUntilReached() const {
  std::unique_lock lock(state_->mutex);
  if (!state_->changed.wait_for(lock, patience, [&] { return state_->reached; }))
    ADD_FAILURE() << "the stream never reached its gate";
}

} // namespace streamexecutor::test
