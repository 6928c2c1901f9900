#include "compiler/vector/Vectorize.h"

#include "compiler/Stages.h"
#include "compiler/vector/ControlFlow.h"
#include "compiler/vector/Normalize.h"
#include "compiler/vector/Obstacles.h"
#include "compiler/vector/PrivateMemory.h"
#include "compiler/vector/ScratchAddresses.h"

namespace streamexecutor::compiler {

llvm::Expected<VectorCode> vectorize(const Options &options, Function &thread,
                                     const Geometry &geometry, bool seesWarps,
                                     const Target &target) {
  // As much for each thread as a GPU allows.
  constexpr std::uint64_t maxPrivateBytes = laneCount * (512 << 10);
  TargetMachine &machine = target.getMachine();
  if (llvm::Error error = checkInstructions(thread))
    return error;
  expandMemoryCalls(thread);
  const std::uint64_t privateBytes = placePrivateMemory(thread);
  if (privateBytes > maxPrivateBytes)
    return makeError("a thread has more than 512 KiB of local arrays");
  narrowScratchAddresses(thread);
  runPasses(machine, thread, "early-cse,adce");
  normalize(thread, machine);
  endStage(options, "shape", thread);

  const WarpAnalysis analysis(thread);
  if (llvm::Error error = checkMeetings(analysis, seesWarps))
    return error;
  Function *warp = Function::Create(thread.getFunctionType(), GlobalValue::ExternalLinkage, "",
                                    thread.getParent());
  warp->copyAttributesFrom(&thread);
  emitWarpCode(thread, *warp, analysis, geometry, target);
  runPasses(machine, *warp, "mem2reg,instsimplify,adce");
  return VectorCode{warp, privateBytes};
}

} // namespace streamexecutor::compiler
