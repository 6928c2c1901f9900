/// \file
/// Takes the place of the OpenCL calls that compiling makes, so that no driver is loaded.
#pragma once

#include <string>
#include <vector>

namespace streamexecutor::fuzz {

struct DriverReplies {
  std::string deviceText; ///< Its version, and its extensions too.
  std::string buildLog;   ///< Every build fails unless this is empty.
  std::string kernelNames;
  std::vector<std::string> parameterTypes; ///< Those of every kernel.
};

/// What the driver says from now on.
void setDriverReplies(DriverReplies replies);

} // namespace streamexecutor::fuzz
