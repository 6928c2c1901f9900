/// \file
/// Loading the installed drivers. OpenCL's loader passes over one that fails, and says nothing.
#pragma once

#include <string>
#include <vector>

namespace streamexecutor::opencl {

/// The libraries that the loader will try, as its .icd files and variables name them.
std::vector<std::string> listDriverFiles();

/// Why `driver` does not load. Empty if it does.
std::string findLoadFailure(const std::string &driver);

/// Lets `driver` use the libtbb beside it, if it needs a newer one than a plugin has loaded. Call
/// this before the first use of OpenCL. If that libtbb does not load, the result says why.
std::string supplyOwnTbb(const std::string &driver);

} // namespace streamexecutor::opencl
