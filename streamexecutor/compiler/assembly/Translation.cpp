#include "compiler/assembly/Translation.h"

#include "compiler/assembly/Families.h"

#include <llvm/IR/InlineAsm.h>

namespace streamexecutor::compiler::assembly {
namespace {

class Translation {
public:
  Translation(CallInst &call, Registers &registers, Library &library)
      : call_(call), function_(*call.getFunction()), registers_(registers), library_(library),
        ir_(&call) {}

  /// The code goes in blocks of its own, which nothing reaches until all of it is made.
  void run() {
    ir_.SetInsertPoint(addOwnBlock());
    bindOperands();
    const std::vector<Statement> statements = parse(spellText());
    for (const Statement &statement : statements)
      if (statement.kind == Statement::Kind::Label &&
          !labels_.try_emplace(statement.name, addOwnBlock()).second)
        throw Refusal{"the label '" + statement.name + "' is there twice"};
    for (const Statement &statement : statements) {
      try {
        translate(statement);
      } catch (Refusal &refusal) {
        refusal.instruction = statement.spell();
        throw;
      }
    }
    keepAccessesApart();
    Value *result = readResults();
    BasicBlock *before = call_.getParent(), *after = before->splitBasicBlock(&call_);
    before->getTerminator()->setSuccessor(0, blocks_.front());
    ir_.CreateBr(after);
    for (BasicBlock *block : std::exchange(blocks_, {}))
      block->moveBefore(after);
    replace(&call_, result);
  }

  ~Translation() {
    for (BasicBlock *block : blocks_)
      block->dropAllReferences();
    for (BasicBlock *block : blocks_)
      block->eraseFromParent();
  }

private:
  BasicBlock *addOwnBlock() { return blocks_.emplace_back(addBlock(ir_, "asm")); }

  const InlineAsm &getAssembly() const { return *cast<InlineAsm>(call_.getCalledOperand()); }

  /// Gives each operand a register. An input that is tied to a result has that result's.
  void bindOperands() {
    const InlineAsm::ConstraintInfoVector constraints = getAssembly().ParseConstraints();
    Type *results = call_.getType();
    unsigned inputCount = 0;
    for (const InlineAsm::ConstraintInfo &constraint : constraints) {
      if (constraint.Type == InlineAsm::isClobber) {
        clobbersMemory_ |= constraint.Codes[0] == "{memory}";
        continue;
      }
      if (constraint.isIndirect)
        throw Refusal{"an operand is in memory"};
      Value *input =
          constraint.Type == InlineAsm::isInput ? call_.getArgOperand(inputCount++) : nullptr;
      Type *type = input                   ? input->getType()
                   : results->isStructTy() ? results->getStructElementType(operands_.size())
                                           : results;
      if (!type->isSingleValueType())
        throw Refusal{"an operand is a struct"};
      unsigned tie = 0;
      const bool isTied = input && !StringRef(constraint.Codes[0]).getAsInteger(10, tie);
      if (is_contained({"n", "i"}, constraint.Codes[0]) && isa_and_nonnull<ConstantInt>(input))
        constants_[operands_.size()] =
            type->isIntegerTy(1) ? !isZero(input) : cast<ConstantInt>(input)->getSExtValue();
      AllocaInst *variable = isTied ? operands_[tie] : addRegister(function_, type);
      operands_.push_back(variable);
      if (input)
        ir_.CreateStore(reinterpret(ir_, input, variable->getAllocatedType()), variable);
    }
    registers_.setOperands(operands_);
  }

  /// Clang has turned the source's %0 into $0 or ${0:modifier}, and its $ into $$.
  std::string spellText() const {
    std::string text;
    for (StringRef rest = getAssembly().getAsmString(); !rest.empty();) {
      if (rest.starts_with("$$") || rest.starts_with("%%"))
        rest = rest.drop_front();
      else if (rest.consume_front("$")) {
        const bool hasBraces = rest.consume_front("{");
        if (unsigned place = 0; !rest.consumeInteger(10, place))
          text += constants_.contains(place) ? std::to_string(constants_.at(place))
                                             : '%' + std::to_string(place);
        rest = hasBraces ? rest.split('}').second : rest;
        continue;
      }
      text += rest.front();
      rest = rest.drop_front();
    }
    return text;
  }

  void translate(const Statement &statement) {
    switch (statement.kind) {
    case Statement::Kind::Open:
      return registers_.openScope();
    case Statement::Kind::Close:
      return registers_.closeScope();
    case Statement::Kind::Label:
      return continueIn(labels_[statement.name]);
    case Statement::Kind::Registers:
      return declareRegisters(statement);
    case Statement::Kind::Instruction:
      return statement.name == "bra" ? translateBranch(statement) : translateInstruction(statement);
    }
  }

  void continueIn(BasicBlock *block) {
    ir_.CreateBr(block);
    ir_.SetInsertPoint(block);
  }

  void declareRegisters(const Statement &statement) {
    Operation op(ir_, library_, registers_, statement);
    Type *type = op.takeType().toIr(ir_.getContext());
    for (unsigned i = 0; op.hasOperand(i); ++i)
      registers_.declare(op.getOperand(i).name, type);
    op.checkNothingIsLeft();
  }

  /// Null if it has none.
  Value *readGuard(const Statement &statement) {
    return statement.guard
               ? Operation(ir_, library_, registers_, statement).read(*statement.guard, pred)
               : nullptr;
  }

  void translateBranch(const Statement &statement) {
    Operation op(ir_, library_, registers_, statement);
    op.take("uni");
    BasicBlock *target = labels_.lookup(op.getOperand(0).name);
    if (!target)
      throw Refusal{"its label is not in this asm statement"};
    op.checkNothingIsLeft();
    Value *guard = readGuard(statement);
    BasicBlock *next = addOwnBlock();
    ir_.CreateCondBr(guard ? guard : ir_.getTrue(), target, next);
    ir_.SetInsertPoint(next);
  }

  void translateInstruction(const Statement &statement) {
    const Family *family = findFamily(statement.name);
    if (!family)
      throw Refusal{};
    Value *guard = readGuard(statement);
    BasicBlock *next = nullptr;
    if (guard && family->kind == Family::Kind::Effects) {
      BasicBlock *guarded = addOwnBlock();
      next = addOwnBlock();
      ir_.CreateCondBr(std::exchange(guard, nullptr), guarded, next);
      ir_.SetInsertPoint(guarded);
    }
    const auto lower = [&](std::optional<unsigned> half) {
      Operation op(ir_, library_, registers_, statement, half);
      op.guardWrites(guard);
      (family->lowerFloats && op.hasFloats() ? family->lowerFloats : family->lower)(op);
      op.checkNothingIsLeft();
    };
    const auto isPair = [](StringRef modifier) { return modifier.ends_with("16x2"); };
    if (family->kind == Family::Kind::Pairwise && any_of(statement.modifiers, isPair))
      for (const unsigned half : {0, 1})
        lower(half);
    else
      lower(std::nullopt);
    if (next)
      continueIn(next);
  }

  /// A "memory" clobber keeps the compiler from moving accesses across the statement. Atomics and
  /// fences see to their own order. An empty statement can have no other purpose.
  void keepAccessesApart() {
    const auto ordersAccesses = [](const BasicBlock *block) {
      return any_of(*block, [](const Instruction &one) { return one.isAtomic(); });
    };
    const bool isEmpty =
        operands_.empty() && StringRef(getAssembly().getAsmString()).trim().empty();
    if ((clobbersMemory_ || isEmpty) && none_of(blocks_, ordersAccesses))
      ir_.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  }

  Value *readResults() {
    Type *type = call_.getType();
    if (!type->isStructTy())
      return type->isVoidTy() ? nullptr : ir_.CreateLoad(type, operands_[0]);
    Value *all = PoisonValue::get(type);
    for (unsigned i = 0; i < type->getStructNumElements(); ++i)
      all = ir_.CreateInsertValue(all, ir_.CreateLoad(type->getStructElementType(i), operands_[i]),
                                  i);
    return all;
  }

  CallInst &call_;
  Function &function_;
  Registers &registers_;
  Library &library_;
  Builder ir_;
  SmallVector<BasicBlock *> blocks_;
  StringMap<BasicBlock *> labels_;
  SmallVector<AllocaInst *> operands_;
  /// The operands that are written into the text, where they may be part of a name.
  std::map<unsigned, std::int64_t> constants_;
  bool clobbersMemory_ = false;
};

} // namespace

void translate(CallInst &call, Registers &registers, Library &library) {
  Translation(call, registers, library).run();
}

} // namespace streamexecutor::compiler::assembly
