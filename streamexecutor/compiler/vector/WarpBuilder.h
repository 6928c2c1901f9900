/// \file
/// Emits code for a whole warp, and keeps what each value of the thread's code has become.
#pragma once

#include "compiler/cpu/Target.h"
#include "compiler/vector/WarpAnalysis.h"

#include <llvm/ADT/MapVector.h>

namespace streamexecutor::compiler {

/// A value of the thread's code, for a warp. Its pattern says which parts it has.
struct WarpValue {
  SmallVector<Value *, 2> bases; ///< Its value in the first lane of each group, if it is regular.
  Value *holds = nullptr;        ///< Whether the pattern holds, if it is guarded.
  Value *vector = nullptr;       ///< If it is varying, or guarded with a depth of zero.

  /// The addresses of those that it has.
  SmallVector<Value **> getParts();
};

/// `<32 x T>`, or for an aggregate, one with that for each member.
Type *getWideType(Type *type);
/// Lane `first` and those after it.
Value *emitSlice(Builder &ir, Value *vector, unsigned first, unsigned count);

class WarpBuilder {
public:
  WarpBuilder(Function &result, const WarpAnalysis &analysis, const Target &target);

  /// The value in every lane.
  Value *getVector(Value *value);
  /// A regular value in one lane. If it is guarded, this is right only where getHolds is true.
  Value *getLane(Value *value, unsigned lane = 0);
  Value *getHolds(Value *value);
  /// The scalar if it is uniform, and else the vector.
  Value *getNarrowest(Value *value);
  /// In the form of a pattern that its own was merged into.
  WarpValue convert(Value *value, const LanePattern &pattern);

  void define(Instruction &instruction, const WarpValue &value);
  void defineVector(Instruction &instruction, Value *vector);
  void defineUniform(Instruction &instruction, Value *scalar);

  /// Variables for a value with this one's type and pattern.
  WarpValue addVariables(Instruction &instruction);
  WarpValue load(WarpValue variables);

  /// Starts on a block of the thread's code. Values from other blocks come through variables.
  void beginBlock(Value *lanes);
  /// From here, the variables of the values that `isDead` accepts hold nothing of use.
  void forget(std::function<bool(const Instruction &)> isDead);
  /// Writes the variables, now that it is known which are read.
  void finish();

  Value *splat(Value *scalar);
  /// `chosen` in the lanes of `condition`, a vector of bits, and `other` in the rest.
  Value *blend(Value *condition, Value *chosen, Value *other);
  /// Between a vector of bits and a number with a bit for each lane.
  Value *toLanes(Value *bits);
  Value *toBits(Value *lanes);
  /// The active lanes in which a condition of the thread's code is true.
  Value *getLanesWhere(Value *condition);
  Value *getFirstLane(Value *lanes);
  /// 0, 1, 2, ...
  Constant *getLaneNumbers() const;
  bool isFull() const { return isAllOnes(mask); }

  /// Emits both arms and gives their results, joined. The second is the unlikely one.
  using Arm = function_ref<SmallVector<Value *>()>;
  SmallVector<Value *> emitChoice(Value *condition, Arm likely, Arm unlikely);
  void emitIfAny(Value *lanes, function_ref<void()> unlikely);

  const WarpAnalysis &analysis;
  const Target &target;
  Builder ir;
  Value *mask = nullptr; ///< The active lanes. It is never zero.
  /// Whether more code is worth a faster result.
  bool favoursSpeed = false;

private:
  WarpValue get(Value *value);
  Value *buildVector(const WarpValue &value, const LanePattern &pattern, Type *type);

  Function &result_;
  DenseMap<const Value *, WarpValue> inBlock_, everywhere_;
  MapVector<Instruction *, WarpValue> variables_;
  DenseMap<const Instruction *, SmallVector<std::pair<BasicBlock *, WarpValue>, 2>> definitions_;
  std::vector<std::pair<BasicBlock *, std::function<bool(const Instruction &)>>> forgotten_;
};

} // namespace streamexecutor::compiler
