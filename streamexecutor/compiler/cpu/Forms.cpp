#include "compiler/cpu/Forms.h"

#include "compiler/Stages.h"
#include "compiler/cpu/Entry.h"
#include "compiler/cpu/Geometry.h"
#include "compiler/cpu/Imports.h"
#include "compiler/cpu/ScratchAtomics.h"
#include "compiler/cpu/SharedMemory.h"
#include "compiler/passes/Primitives.h"
#include "compiler/vector/Barriers.h"
#include "compiler/vector/Vectorize.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace streamexecutor::compiler {
namespace {

constexpr StringRef tidyAnyShape =
    "early-cse<memssa>,simplifycfg,loop-mssa(licm<allowspeculation>),"
    "instcombine<no-verify-fixpoint>,adce,simplifycfg";
constexpr StringRef tidyOneShape =
    "early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm<allowspeculation>),gvn<no-pre;no-load-pre>,correlated-propagation,"
    "instcombine<no-verify-fixpoint>,dse,adce,simplifycfg";
/// The latter part of -O3, for loops over threads.
constexpr StringRef optimizeLoops =
    "early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,"
    "correlated-propagation,loop-mssa(loop-rotate,licm<allowspeculation>,"
    "simple-loop-unswitch<nontrivial>),simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop(indvars,loop-deletion),gvn,loop-mssa(licm<allowspeculation>),simplifycfg,"
    "loop(loop-rotate),loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,"
    "loop-unroll<O3>,instcombine<no-verify-fixpoint>,loop-mssa(licm<allowspeculation>),simplifycfg";

struct Form {
  Function *entry = nullptr;
  Code code{};
};

template <typename Test> bool hasInstruction(Function &function, Test test) {
  return any_of(instructions(function), test);
}

/// Whether a thread can spend long on its own, where one busy lane would be faster as a scalar.
bool hasLoopWithoutWaits(Function &function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  return any_of(loops.getLoopsInPreorder(), [](const Loop *loop) {
    return none_of(loop->blocks(), [](BasicBlock *block) { return any_of(*block, mayWait); });
  });
}

class FormBuilder {
public:
  FormBuilder(const Options &options, Function &kernel, const Target &target)
      : options_(options), kernel_(kernel), target_(target),
        seesWarps_(hasInstruction(kernel, [](const Instruction &instruction) {
          return getPrimitive(&instruction) > Primitive::Barrier ||
                 isIndex(&instruction, Index::Lane);
        })) {}

  std::string build() {
    const std::optional<BlockShape> &block = options_.block;
    if (block) {
      fixBlockDim(kernel_, *block);
      optimizeThread(target_.getMachine(), kernel_);
    }
    Form second;
    if (block == BlockShape{1, 1, 1} && !hasInstruction(kernel_, mayWait)) {
      describe(makeThreads(), second);
      return "runs a thread at a time, since a block has only one";
    }
    std::string obstacle;
    const Form first = makeBest(
        block ? Geometry::choose(*block, seesWarps_) : Geometry(Layout::Rows, {}), obstacle);
    std::string how =
        obstacle.empty() ? "runs a warp as a vector" : "runs a thread at a time, since " + obstacle;
    if (obstacle.empty() && !block && seesWarps_) {
      second = makeBest(Geometry(Layout::Warps, {}), obstacle);
      if (!obstacle.empty())
        how += ", but a thread at a time in blocks whose rows are not warps, since " + obstacle;
    } else if (obstacle.empty() && block && mayBeFasterByThreads()) {
      second = makeThreads();
      how += ", or a thread at a time if that proves faster";
    }
    describe(first, second);
    return how;
  }

private:
  bool mayBeFasterByThreads() const {
    const bool needsLockstep = hasInstruction(kernel_, [](const Instruction &instruction) {
      return is_contained({Primitive::Step, Primitive::Active}, getPrimitive(&instruction));
    });
    return !hasInstruction(kernel_, mayWait) || (!needsLockstep && hasLoopWithoutWaits(kernel_));
  }

  Function &copyKernel(StringRef suffix) const {
    ValueToValueMapTy copies;
    Function *copy = CloneFunction(&kernel_, copies);
    copy->setName(kernel_.getName() + suffix);
    return *copy;
  }

  void placeVariables(Function &function) {
    sharedBytes_ = std::max(sharedBytes_, placeSharedMemory(function, true));
    if (options_.action == Options::Action::Specialize)
      importFromTable(function);
    markScratchAtomics(function);
  }

  Form makeBest(const Geometry &geometry, std::string &obstacle) {
    Function &scalar = copyKernel(".scalar");
    geometry.lowerThreadIdx(scalar);
    runPasses(target_.getMachine(), scalar,
              "correlated-propagation,instcombine<no-verify-fixpoint>,early-cse,simplifycfg");
    placeVariables(scalar);
    llvm::Expected<VectorCode> vector = vectorize(options_, scalar, geometry, seesWarps_, target_);
    scalar.eraseFromParent();
    if (!vector) {
      obstacle = toString(vector.takeError());
      return makeThreads();
    }
    Function &function = *vector->function;
    function.setName(kernel_.getName() +
                     (geometry.getLayout() == Layout::Rows ? ".rows" : ".warps"));
    endStage(options_, "vectorize", function);
    Form form;
    form.code = runVectorsInTurn(function, geometry, vector->privateBytes);
    form.code.flags |= seesWarps_ ? std::uint32_t{SeesWarps} : 0;
    endStage(options_, "barriers", function);
    return finish(form, function, geometry.knowsShape() ? tidyOneShape : tidyAnyShape);
  }

  Form makeThreads() {
    Function &function = copyKernel(".threads");
    stripDebugInfo(function);
    placeVariables(function);
    Form form;
    form.code.layout = hasInstruction(function, mayWait) ? Layout::Thread : Layout::Loop;
    if (form.code.layout == Layout::Loop)
      wrapInThreadLoops(function, options_.block);
    return finish(form, function, options_.block ? optimizeLoops : tidyAnyShape);
  }

  Form finish(Form form, Function &body, StringRef passes) const {
    lowerScratchAtomics(body);
    form.entry = createEntry(body, form.code.layout, target_);
    endStage(options_, "entry", *form.entry);
    runPasses(target_.getMachine(), *form.entry, ("verify," + passes).str());
    form.entry->setLinkage(GlobalValue::InternalLinkage);
    return form;
  }

  /// Writes the KernelCode.
  void describe(const Form &first, const Form &second) {
    Builder ir(kernel_.getContext());
    const auto toConstant = [&](const Form &form) {
      return ConstantStruct::getAnon(
          {form.entry ? form.entry : Constant::getNullValue(ir.getPtrTy()),
           ir.getInt32(to_underlying(form.code.layout)), ir.getInt32(form.code.flags),
           ir.getInt64(form.code.privateBytes), ir.getInt64(form.code.frameBytes)});
    };
    Constant *code =
        ConstantStruct::getAnon({toConstant(first), toConstant(second), ir.getInt64(sharedBytes_)});
    auto *symbol = new GlobalVariable(*kernel_.getParent(), code->getType(), true,
                                      GlobalValue::ExternalLinkage, code);
    symbol->takeName(&kernel_);
    kernel_.eraseFromParent();
  }

  const Options &options_;
  Function &kernel_;
  const Target &target_;
  const bool seesWarps_;
  std::uint64_t sharedBytes_ = 0;
};

} // namespace

std::string buildForms(const Options &options, Function &kernel, const Target &target) {
  return FormBuilder(options, kernel, target).build();
}

} // namespace streamexecutor::compiler
