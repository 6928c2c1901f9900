/// \file
/// The faults of drivers that the platform works around. Only this file asks which driver it is.
#pragma once

#include <string_view>

namespace streamexecutor::opencl {

class Workarounds {
  bool nvidia_ = false, pocl_ = false, oclgrind_ = false, intel_ = false, rusticl_ = false,
       cpu_ = false;
  long version_ = 0;

public:
  /// For a driver with no known fault.
  Workarounds() = default;
  /// `platform` is CL_PLATFORM_NAME, and `version` the first number of CL_DRIVER_VERSION.
  Workarounds(std::string_view platform, long version, bool isCpu)
      : nvidia_(platform == "NVIDIA CUDA"), pocl_(platform == "Portable Computing Language"),
        oclgrind_(platform == "Oclgrind"), intel_(platform.starts_with("Intel")),
        rusticl_(platform == "rusticl"), cpu_(isCpu), version_(version) {}

  /// Calls from two threads at once corrupt the driver's state.
  bool isNotThreadSafe = oclgrind_;
  /// Commands run inside the call that flushes or waits, which spins while a hold blocks them.
  bool runsWorkInCaller = oclgrind_;
  /// Commands may not start until their queue is flushed, as the specification allows.
  bool waitsForFlush = !nvidia_ && !(pocl_ && cpu_);
  /// Waiting for a marker takes 3 us longer than clFinish.
  bool slowMarkerWaits = nvidia_;
  /// Each new queue loses 17 KB of host memory.
  bool leaksQueues = nvidia_;

  /// All SVM has a copy in host memory, of which there may be less than the device has.
  bool mirrorsSvmOnHost = nvidia_;
  /// Any SVM allocation takes 2 ms and 2 MiB of both host and device memory.
  bool costlySmallSvm = nvidia_;
  /// While other threads work, about one SVM allocation in 70 fails though there is room.
  bool spuriousSvmFailures = nvidia_;
  /// Each fill of SVM loses 720 bytes of host memory.
  bool leaksInSvmFill = nvidia_;
  /// A fill's offset and size are kept in 32 bits, some of them signed.
  bool truncatesFills = nvidia_;
  /// A copy's pitches are kept in 32 bits.
  bool truncatesPitches = nvidia_;
  /// Making a sub-buffer can crash while any thread, even one of the driver's own, submits a
  /// command on the same buffer. So can destroying one that overlaps another. See
  /// OffsetParameters.h.
  bool crashesOnSubBuffers = nvidia_;

  /// Every kernel reports a limit of 256 threads, yet runs any block that has the registers.
  bool understatesBlockLimit = nvidia_;
  /// A kernel may get too many registers for its largest block. See RegisterLimits.h.
  bool ignoresLaunchBounds = nvidia_;
  /// A binary is PTX, which is assembled again when it is loaded. See LastBuild.h.
  bool reassemblesBinaries = nvidia_;
  /// A parameter that has been set to both SVM and a buffer, even a null one, counts as unset.
  bool losesReboundArguments = nvidia_;
  /// The process aborts if a kernel gets a wider grid while it runs. See GridWidths.h.
  bool abortsOnWiderGrid = pocl_ && cpu_ && version_ < 6;
  /// The compiler writes bad PTX for the argument information of a kernel with no parameters.
  bool breaksKernelsWithoutParameters = nvidia_;
  /// The process crashes on a program that has no kernel.
  bool needsSomeKernel = nvidia_;
  /// An object with no signed sum gets another version of SPIR-V, and then cannot be linked.
  bool needsSignedSum = rusticl_;
  /// An over-aligned struct argument is misplaced, unless the kernel is inlined into its launcher.
  bool misplacesAlignedArguments = pocl_;
  /// A kernel that gives get_group_id or its like a variable dimension may fail to launch.
  bool needsConstantDimensions = pocl_ && version_ >= 7;
  /// Barriers, and those that the driver itself adds to loops, can abort it or give wrong results.
  /// se-compile's code works around this and the next four.
  bool miscompilesLoops = pocl_ && cpu_;
  /// The vectoriser can crash, or give wrong results, on a private array, nested loops with several
  /// exits, or the large switch of a state machine.
  bool miscompilesTangles = intel_ && cpu_;
  /// A write to local memory through a pointer may be missed by a read through the array's name.
  bool missesLocalAliases = intel_ && cpu_;
  /// A negated float that is needed after a barrier is taken to be the same in all threads.
  bool sharesNegations = intel_ && cpu_;
  /// The vectoriser runs an arm of a branch that no lane takes, unless told that it is unlikely.
  bool runsEmptyArms = intel_ && cpu_;
  /// The optimiser makes instructions, such as llvm.abs, that the rest of the driver cannot run.
  bool cannotRunOptimizedCode = oclgrind_;
  /// A missing symbol is noticed only when it is called.
  bool linksLazily = oclgrind_;
};

} // namespace streamexecutor::opencl
