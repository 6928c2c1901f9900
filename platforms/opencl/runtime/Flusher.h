/// \file
/// Gets queued work started. A driver may sit on commands until their queue is flushed, but a flush
/// for each would slow launches down. So a thread flushes the busy streams at a short interval, and
/// sleeps while there are none.
#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

namespace streamexecutor::opencl {

class Stream;

/// Never destroyed, like the device that has it.
class Flusher {
public:
  /// Has `stream` flushed soon, and then for as long as it stays busy.
  void watch(Stream &stream);
  /// Returns once the thread has let go of `stream`.
  void forget(Stream &stream);

private:
  void run();
  void stop();

  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable roundEnded_;
  std::vector<Stream *> watched_;
  std::vector<Stream *> flushing_; ///< The streams that the thread is using, unlocked.
  bool started_ = false;
  bool stopped_ = false;
  int process_ = 0;
};

} // namespace streamexecutor::opencl
