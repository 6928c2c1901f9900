/// \file
/// Holds a stream at a known point, so that a test of ordering needs no sleep.
#pragma once

#include <streamexecutor/Stream.h>

#include <memory>

namespace streamexecutor::test {

/// Queues a callback that blocks until the gate opens.
///
/// The destructor opens it, so declare it after anything whose destructor waits for the stream. A
/// gate that stays shut for a minute fails the test and opens, which turns a deadlock into a
/// report.
class Gate {
public:
  explicit Gate(Stream &stream);
  Gate(const Gate &) = delete;
  Gate &operator=(const Gate &) = delete;
  ~Gate() { open(); }

  /// Lets the stream go on. The callback returns `result`.
  void open(const Error &result = Error::success());
  /// Waits until all earlier work is done and the callback is running.
  void waitUntilReached() const;

private:
  struct State;
  std::shared_ptr<State> state_;
};

} // namespace streamexecutor::test
