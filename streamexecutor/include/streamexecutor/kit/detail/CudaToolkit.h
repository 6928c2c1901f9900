/// \file
/// Finds the files of a CUDA toolkit that se-compile reads.
#pragma once

#include <filesystem>

namespace streamexecutor::kit {

/// The folder of the toolkit's headers, or an empty path. If CUDA_HOME or CUDA_PATH is set, only
/// that toolkit counts. Otherwise it is the one of the nvcc in PATH, or one in a usual place.
std::filesystem::path findCudaHeaders();

/// The compiler of the first such toolkit that has one, or an empty path.
std::filesystem::path findNvcc();

/// Whether `folder` is that of some toolkit's headers.
bool hasCudaHeaders(const std::filesystem::path &folder);

/// Whether `folder` has CUB, Thrust or libcu++.
bool hasCcclHeaders(const std::filesystem::path &folder);

/// The math library for GPUs that goes with those headers, or an empty path.
std::filesystem::path findLibdevice(const std::filesystem::path &headers);

} // namespace streamexecutor::kit
