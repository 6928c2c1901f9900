/// \file
/// OpenCL C cannot say how large a kernel's blocks may be, so NVIDIA's driver may give a thread
/// more registers than a large block has room for. se-compile leaves a kernel's `__launch_bounds__`
/// as a comment in the PTX, and this turns it into a limit.
///
///     .entry k(...)                   .entry k(...)
///     {                               .maxnreg 64
///       // se_launch_bound 1024       {
///
/// `.maxntid` would do too, but would make a launch fail that goes past the bound and has the room.
#pragma once

#include <string>

namespace streamexecutor::opencl {

std::string limitRegisters(std::string ptx);

} // namespace streamexecutor::opencl
