#include "compiler/bitcode/BackEnd.h"

#include "compiler/Stages.h"
#include "compiler/Unit.h"
#include "compiler/passes/Inlining.h"
#include "compiler/passes/Kernels.h"
#include "compiler/passes/Parameters.h"
#include "compiler/passes/Primitives.h"
#include "compiler/passes/Rounding.h"
#include "compiler/passes/ThreadIndices.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Target/TargetMachine.h>

namespace streamexecutor::compiler {
namespace {

/// In the order of Index.
constexpr Intrinsic::ID indexRegisters[] = {
    Intrinsic::nvvm_read_ptx_sreg_tid_x,    Intrinsic::nvvm_read_ptx_sreg_tid_y,
    Intrinsic::nvvm_read_ptx_sreg_tid_z,    Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
    Intrinsic::nvvm_read_ptx_sreg_ctaid_y,  Intrinsic::nvvm_read_ptx_sreg_ctaid_z,
    Intrinsic::nvvm_read_ptx_sreg_ntid_x,   Intrinsic::nvvm_read_ptx_sreg_ntid_y,
    Intrinsic::nvvm_read_ptx_sreg_ntid_z,   Intrinsic::nvvm_read_ptx_sreg_nctaid_x,
    Intrinsic::nvvm_read_ptx_sreg_nctaid_y, Intrinsic::nvvm_read_ptx_sreg_nctaid_z,
    Intrinsic::nvvm_read_ptx_sreg_laneid};

Value *lowerToNvvm(Builder &ir, CallInst &call) {
  const auto get = [&](unsigned i) { return call.getArgOperand(i); };
  const auto intrinsic = [&](Intrinsic::ID id, ArrayRef<Value *> arguments = {}) {
    return ir.CreateIntrinsic(id, {}, arguments);
  };
  switch (getPrimitive(&call)) {
  case Primitive::Index:
    return intrinsic(indexRegisters[getSelector(&call)]);
  case Primitive::Barrier:
    return call.use_empty() ? intrinsic(Intrinsic::nvvm_barrier0)
                            : intrinsic(Intrinsic::nvvm_barrier0_popc, get(1));
  case Primitive::Shuffle:
    return intrinsic(Intrinsic::nvvm_shfl_sync_idx_i32, {get(1), get(2), get(3), ir.getInt32(31)});
  case Primitive::Ballot:
    return call.use_empty()
               ? intrinsic(Intrinsic::nvvm_bar_warp_sync, get(1))
               : intrinsic(Intrinsic::nvvm_vote_ballot_sync, {get(1), ir.CreateIsNotNull(get(2))});
  case Primitive::Match:
    return intrinsic(Intrinsic::nvvm_match_any_sync_i64, {get(1), get(2)});
  case Primitive::Active:
    return intrinsic(Intrinsic::nvvm_activemask);
  default: { // Fail. CUDA's function takes a message, a file, a line, a function's name and a 1.
    Type *text = ir.getPtrTy();
    return ir.CreateCall(call.getModule()->getOrInsertFunction("__assertfail", ir.getVoidTy(), text,
                                                               text, ir.getInt32Ty(), text,
                                                               ir.getInt64Ty()),
                         {get(3), get(0), get(1), get(2), ir.getInt64(1)});
  }
  }
}

void annotateKernel(Function &kernel) {
  Builder ir(kernel.getContext());
  kernel.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(ir.getContext(), {ValueAsMetadata::get(&kernel),
                                                 MDString::get(ir.getContext(), "kernel"),
                                                 ValueAsMetadata::get(ir.getInt32(1))}));
}

} // namespace

void lowerToStandardIr(Module &module, const kit::CodeBundle &bundle) {
  const std::unique_ptr<TargetMachine> machine = createGpuMachine();
  for (Function *kernel : takeKernels(module, bundle))
    annotateKernel(*kernel);
  runPasses(*machine, module, "globaldce,function(lower-expect,sroa,simplifycfg)");
  describePrimitives(module);
  markWaitingCalls(module);
  dropRestrictAroundWaits(module);
  inlineFunctions(*machine, module);
  forEachDefinition(module, [&](Function &function) {
    lowerThreadIndices(function);
    optimizeThread(*machine, function);
    settleRounding(function, Intrinsic::fmuladd);
    for (CallInst *call : collect<CallInst>(function))
      if (Builder ir(call); getPrimitive(call) != Primitive::None)
        replace(call, lowerToNvvm(ir, *call));
  });
  runPasses(*machine, module, "globaldce");
}

llvm::Error runBitcodeBackEnd(const Options &options, Module &module, kit::CodeBundle &bundle) {
  lowerToStandardIr(module, bundle);
  endStage(options, "final", module);
  bundle.format = "llvm-bitcode";
  bundle.code = writeBitcode(module);
  return llvm::Error::success();
}

} // namespace streamexecutor::compiler
