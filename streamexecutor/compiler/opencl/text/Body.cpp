#include "compiler/opencl/text/Body.h"

#include "compiler/opencl/text/Expressions.h"
#include "compiler/opencl/text/Hints.h"
#include "compiler/opencl/text/Memory.h"
#include "compiler/passes/AddressSpaces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// For one thread.
std::uint64_t getBytes(const AllocaInst &array) {
  const DataLayout &layout = array.getModule()->getDataLayout();
  return array.getAllocationSize(layout).value_or(
      layout.getTypeAllocSize(array.getAllocatedType()));
}

/// Drivers ignore a greater alignment, so the array is then given room to spare.
constexpr Align maxDeclaredAlignment = Align::Constant<64>();

/// Sets `address` to how the text refers to the array.
std::string declareArray(Space space, const std::string &name, std::uint64_t bytes, Align alignment,
                         std::string &address) {
  const std::uint64_t spare = alignment > maxDeclaredAlignment ? alignment.value() - 1 : 0;
  address = spare == 0 ? name
                       : fill("(($0 char *)$1 + (-(ulong)$1 & $2))",
                              {spellSpace(space).str(), name, std::to_string(spare)});
  return fill("  $0 $1\n",
              {spellSpace(space).str(),
               declareStorage(name, bytes + spare, spare != 0 ? Align(8) : alignment)});
}

std::string declarePrivateArrays(Function &function, Names &names) {
  std::string text;
  for (const auto &[place, array] : enumerate(collect<AllocaInst>(function))) {
    const std::string name = names[array] = "array" + std::to_string(place);
    if (isa<Constant>(array->getArraySize()))
      text += declareArray(Space::Private, name, getBytes(*array), array->getAlign(), names[array]);
    else
      text += fill("  private char *$0 = SE_FOR_EACH_THREAD($1, $2);\n",
                   {name, std::to_string(getBytes(*array)),
                    std::to_string(std::max(array->getAlign(), maxDeclaredAlignment).value())});
  }
  return text;
}

/// For a refusal.
std::string describeInstruction(const Instruction &instruction) {
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return ("'" + call->getCalledOperand()->getName() + "'").str();
  if (instruction.isAtomic())
    return "an atomic on a thread's own memory, or on a constant";
  std::string text = fill("the operation '$0' on ", {instruction.getOpcodeName()});
  raw_string_ostream(text)
      << *(instruction.getNumOperands() ? instruction.getOperand(0) : &instruction)->getType();
  return text;
}

class BodyWriter {
public:
  BodyWriter(Function &function, Names names, Refusals &refusals, StringRef loopHead)
      : operands_(function, std::move(names)), refusals_(refusals), loopHead_(loopHead),
        loops_(DominatorTree(function)), hints_(findNarrowArms(function)) {
    for (const BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
      labels_[block] = "b" + std::to_string(labels_.size());
      const Loop *loop = loops_.getLoopFor(block);
      members_[loop].push_back(block);
      if (loops_.isLoopHeader(block))
        members_[loop->getParentLoop()].push_back(block);
    }
  }

  std::string run() {
    writeMembers(nullptr);
    return declarations_ + code_;
  }

private:
  void addLine(StringRef pattern, ArrayRef<std::string> arguments = {}) {
    code_ += indent_ + fill(pattern, arguments) + "\n";
  }

  void writeMembers(const Loop *loop) {
    const ArrayRef<const BasicBlock *> members = members_.at(loop);
    for (std::size_t i = 0; i < members.size(); ++i) {
      const BasicBlock &block = *members[i];
      if (i != 0)
        code_ += indent_.substr(2) + labels_[&block] + ":;\n";
      if (const Loop *inner = loops_.getLoopFor(&block); inner != loop) {
        writeLoop(*inner);
        continue;
      }
      for (const Instruction &instruction : drop_end(block))
        writeInstruction(instruction);
      writeBranch(block, i + 1 < members.size() ? members[i + 1]
                         : loop                 ? loop->getHeader()
                                                : nullptr);
    }
  }

  void writeLoop(const Loop &loop) {
    addLine("$0 {", loopHead_);
    indent_ += "  ";
    writeMembers(&loop);
    indent_.resize(indent_.size() - 2);
    addLine("$0_again:;", {labels_[loop.getHeader()]});
    addLine("}");
  }

  std::string getLabel(const BasicBlock &from, const BasicBlock *to) const {
    return labels_.at(to) +
           (loops_.isLoopHeader(to) && loops_.getLoopFor(to)->contains(&from) ? "_again" : "");
  }

  void writeInstruction(const Instruction &instruction) {
    const bool hasVariable = operands_.hasVariable(instruction);
    if (!hasVariable && !instruction.getType()->isVoidTy())
      return;
    const std::string name = hasVariable ? operands_.get(&instruction) : "";
    const std::string type = hasVariable ? operands_.getType(&instruction) : "void";
    if (hasVariable)
      declarations_ +=
          fill(isa<PHINode>(instruction) ? "  $0 $1; $0 $1_in;\n" : "  $0 $1;\n", {type, name});
    const std::string text = type.empty()                ? ""
                             : isa<PHINode>(instruction) ? name + "_in"
                             : accessesMemory(instruction)
                                 ? spellAccess(instruction, operands_)
                                 : spellExpression(instruction, operands_);
    if (text.empty())
      refusals_.add(instruction, describeInstruction(instruction));
    addLine(accessesMemory(instruction) ? "$1" : hasVariable ? "$0 = $1;" : "$1;", {name, text});
  }

  std::string spellCondition(const BranchInst &branch) const {
    const std::string condition = operands_.get(branch.getCondition());
    const auto hint = hints_.find(&branch);
    return hint == hints_.end() ? condition
                                : fill("SE_EXPECT($0, $1)", {condition, hint->second ? "1" : "0"});
  }

  void writeBranch(const BasicBlock &block, const BasicBlock *next) {
    for (const BasicBlock *target :
         SetVector<const BasicBlock *>(succ_begin(&block), succ_end(&block)))
      for (const PHINode &phi : target->phis())
        addLine("$0_in = $1;",
                {operands_.get(&phi), operands_.getAs(phi.getIncomingValueForBlock(&block), &phi)});
    const Instruction *end = block.getTerminator();
    const auto jump = [&](const BasicBlock *target) {
      if (target != next)
        addLine("goto $0;", {getLabel(block, target)});
    };
    if (const auto *branch = dyn_cast<BranchInst>(end)) {
      const bool isNegated = branch->isConditional() && branch->getSuccessor(0) == next;
      if (branch->isConditional())
        addLine(isNegated ? "if (!$0) goto $1;" : "if ($0) goto $1;",
                {spellCondition(*branch), getLabel(block, branch->getSuccessor(isNegated))});
      jump(branch->getSuccessor(branch->isConditional() && !isNegated));
    } else if (const auto *choice = dyn_cast<SwitchInst>(end);
               choice && !isWide(choice->getCondition()->getType())) {
      addLine("switch ($0) {", {operands_.getUnsigned(choice->getCondition())});
      for (const auto &entry : choice->cases())
        addLine("case $0: goto $1;",
                {operands_.get(entry.getCaseValue()), getLabel(block, entry.getCaseSuccessor())});
      addLine("}");
      jump(choice->getDefaultDest());
    } else if (Type *result = block.getParent()->getReturnType();
               !isa<ReturnInst, UnreachableInst>(end)) {
      refusals_.add(*end, describeInstruction(*end));
    } else if (result->isVoidTy()) {
      addLine("return;");
    } else {
      addLine("return $0;",
              {operands_.get(isa<ReturnInst>(end) ? end->getOperand(0) : UndefValue::get(result))});
    }
  }

  const Operands operands_;
  Refusals &refusals_;
  const std::string loopHead_;
  const LoopInfo loops_;
  const DenseMap<const BranchInst *, bool> hints_;
  /// The blocks of each loop, or of no loop, in order. An inner loop's header stands for all of it.
  DenseMap<const Loop *, SmallVector<const BasicBlock *>> members_;
  DenseMap<const BasicBlock *, std::string> labels_;
  std::string declarations_, code_, indent_ = "  ";
};

} // namespace

std::string declareSharedArrays(Function &function, Names &names) {
  std::string text;
  const DataLayout &layout = function.getParent()->getDataLayout();
  for (const auto &[place, global] : enumerate(findReferences(function))) {
    if (!isSharedVariable(global))
      continue;
    const auto *shared = cast<GlobalVariable>(global);
    Type *type = shared->getValueType();
    if (shared->isDeclaration())
      names[shared] = dynamicSharedName.str();
    else
      text += declareArray(
          Space::Local, "shared" + std::to_string(place), layout.getTypeAllocSize(type),
          shared->getAlign().value_or(layout.getABITypeAlign(type)), names[shared]);
  }
  return text;
}

std::string writeBody(Function &function, Names names, Refusals &refusals, StringRef loopHead) {
  const std::string arrays = declarePrivateArrays(function, names);
  return arrays + BodyWriter(function, std::move(names), refusals, loopHead).run();
}

std::uint64_t countPrivateBytes(Function &function) {
  std::uint64_t bytes = 0;
  for (const AllocaInst *array : collect<AllocaInst>(function))
    bytes += getBytes(*array);
  return bytes;
}

} // namespace streamexecutor::compiler::opencl
