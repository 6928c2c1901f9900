#include "compiler/ptx/OwnLibrary.h"

#include "compiler/bitcode/BackEnd.h"
#include "compiler/passes/HalfConversions.h"
#include "compiler/passes/Refusals.h"
#include "compiler/ptx/Libclc.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include <numbers>

namespace streamexecutor::compiler {
namespace {

/// A function of the library that is `after * instruction(before * x)` on a GPU.
struct QuickFunction {
  StringRef signature;
  Intrinsic::ID instruction;
  double before = 1, after = 1;
};

constexpr QuickFunction quickFunctions[] = {
    {"__se_fast_exp(float)", Intrinsic::nvvm_ex2_approx_f, std::numbers::log2e},
    {"__se_fast_log(float)", Intrinsic::nvvm_lg2_approx_f, 1, std::numbers::ln2},
    {"__se_fast_log2(float)", Intrinsic::nvvm_lg2_approx_f},
    {"__se_fast_sin(float)", Intrinsic::nvvm_sin_approx_f},
    {"__se_fast_cos(float)", Intrinsic::nvvm_cos_approx_f},
    {"float __se::invertRoot<float>(float)", Intrinsic::nvvm_rsqrt_approx_f}};

struct Space {
  StringRef name, test;
  unsigned number;
  Intrinsic::ID instruction;
};

constexpr Space spaces[] = {{"global", "__isGlobal", 1, Intrinsic::nvvm_isspacep_global},
                            {"shared", "__isShared", 3, Intrinsic::nvvm_isspacep_shared},
                            {"constant", "__isConstant", 4, Intrinsic::nvvm_isspacep_const},
                            {"local", "__isLocal", 5, Intrinsic::nvvm_isspacep_local}};

/// The library's would be wrong on a GPU, with no error.
constexpr StringRef refusedFunctions[] = {"cudaGridDependencySynchronize",
                                          "__cvta_generic_to_grid_constant",
                                          "__cvta_grid_constant_to_generic"};

/// Gives a function of one parameter the body that `compute` emits.
void define(Function &function, function_ref<Value *(Builder &, Value *)> compute) {
  function.dropAllReferences();
  function.removeFnAttr("dontcall-error");
  Builder ir(BasicBlock::Create(function.getContext(), "", &function));
  ir.CreateRet(compute(ir, function.getArg(0)));
}

void replaceSpaceFunction(Function &function, StringRef name, const Space &space) {
  Type *result = function.getReturnType();
  if (name == space.test)
    define(function, [&](Builder &ir, Value *pointer) {
      return ir.CreateZExt(ir.CreateIntrinsic(space.instruction, {}, pointer), result);
    });
  else if (name == ("__cvta_generic_to_" + space.name).str())
    define(function, [&](Builder &ir, Value *pointer) {
      return ir.CreatePtrToInt(ir.CreateAddrSpaceCast(pointer, ir.getPtrTy(space.number)), result);
    });
  else if (name == ("__cvta_" + space.name + "_to_generic").str())
    define(function, [&](Builder &ir, Value *address) {
      return ir.CreateAddrSpaceCast(ir.CreateIntToPtr(address, ir.getPtrTy(space.number)), result);
    });
}

void replaceLibraryBody(Function &function) {
  const std::string signature = demangle(function.getName());
  StringRef name = StringRef(signature).take_front(signature.find_first_of("<("));
  name.consume_front("void* "); // A template's result comes first.
  if (is_contained(refusedFunctions, name)) {
    function.deleteBody();
    function.setComdat(nullptr);
    function.addFnAttr("dontcall-error", name);
  }
  for (const Space &space : spaces)
    replaceSpaceFunction(function, name, space);
  for (const QuickFunction &quick : quickFunctions)
    if (signature == quick.signature)
      define(function, [&](Builder &ir, Value *x) {
        const auto scale = [&](Value *value, double factor) {
          return ir.CreateFMul(value, ConstantFP::get(x->getType(), factor));
        };
        return scale(ir.CreateIntrinsic(quick.instruction, {}, scale(x, quick.before)),
                     quick.after);
      });
}

template <typename Access> bool relax(Instruction &instruction) {
  auto *access = dyn_cast<Access>(&instruction);
  if (!access || !isStrongerThanMonotonic(access->getOrdering()))
    return false;
  access->setOrdering(AtomicOrdering::Monotonic);
  return true;
}

/// LLVM has no fences for this target, and only relaxed atomics.
void lowerOrdering(Instruction &instruction) {
  Builder ir(&instruction);
  if (const auto *fence = dyn_cast<FenceInst>(&instruction)) {
    const bool isForBlock = fence->getSyncScopeID() == SyncScope::SingleThread;
    ir.CreateIntrinsic(isForBlock ? Intrinsic::nvvm_membar_cta : Intrinsic::nvvm_membar_sys, {},
                       {});
    instruction.eraseFromParent();
    return;
  }
  const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
  if (relax<LoadInst>(instruction) || relax<StoreInst>(instruction) ||
      relax<AtomicRMWInst>(instruction) ||
      (exchange && isStrongerThanMonotonic(exchange->getMergedOrdering())))
    ir.CreateIntrinsic(Intrinsic::nvvm_membar_sys, {}, {})->clone()->insertAfter(&instruction);
}

void annotateLaunchBound(Function &kernel, std::uint64_t threads) {
  Builder ir(kernel.getContext());
  kernel.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(ir.getContext(), {ValueAsMetadata::get(&kernel),
                                                 MDString::get(ir.getContext(), "maxntidx"),
                                                 ValueAsMetadata::get(ir.getInt32(threads))}));
}

} // namespace

llvm::Error lowerOwnLibrary(Module &module, const kit::CodeBundle &bundle) {
  useHalfInstructions(module);
  for_each(module, replaceLibraryBody);
  lowerToStandardIr(module, bundle);
  for (const kit::Symbol &kernel : bundle.kernels)
    if (kernel.value != 0)
      annotateLaunchBound(*module.getFunction(kernel.symbol), kernel.value);
  Refusals refusals("PTX that is made with no CUDA toolkit");
  forEachDefinition(module, [&](Function &function) {
    for (const CallInst *call : collect<CallInst>(function))
      if (const StringRef what = getRefusal(call->getCalledFunction()); !what.empty())
        refusals.add(*call, what);
    for (Instruction *instruction : collect(function))
      lowerOrdering(*instruction);
  });
  useLibclc(module);
  return refusals.toError();
}

} // namespace streamexecutor::compiler
