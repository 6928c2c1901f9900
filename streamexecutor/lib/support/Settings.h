#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/detail/Timeout.h>

#include <optional>

namespace streamexecutor::detail {

/// The environment's switches, read once.
struct Settings {
  bool pool = true;          ///< SE_POOL
  bool debug = false;        ///< SE_DEBUG
  std::optional<bool> batch; ///< SE_BATCH
  bool logLaunches = false;
  bool logTransfers = false;
  bool logCompiles = false;
  std::string traceFile;                               ///< SE_TRACE
  std::optional<std::chrono::nanoseconds> exitTimeout; ///< SE_EXIT_TIMEOUT
  Error error; ///< A value that was not understood. No device opens with one.

  /// Whether operations must leave the direct path to be watched.
  bool observesStreams() const noexcept { return debug || logLaunches || !traceFile.empty(); }
};

const Settings &getSettings();

} // namespace streamexecutor::detail
