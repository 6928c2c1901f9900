/// \file
/// Choosing a device in a job with several processes on each machine. It needs no MPI library.
#pragma once

#include <streamexecutor/Device.h>

namespace streamexecutor::interop {

/// This process's number among those on its machine, from the variables that torchrun, Open MPI,
/// MPICH, Intel MPI, MVAPICH, Cray PALS and Slurm set, in that order. Zero if there is no launcher.
SE_API Expected<std::size_t> getLocalRank() noexcept;

/// As PlatformManager::getDefaultDevice, but the ranks of a machine take its devices in turn. An
/// SE_DEVICE without an index names the platform to share out; one with an index is for every rank.
SE_API Expected<Device> getDeviceForLocalRank() noexcept;

} // namespace streamexecutor::interop
