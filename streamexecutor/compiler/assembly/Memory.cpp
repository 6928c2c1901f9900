/// \file
/// Loads, stores, atomics and fences. Hints about caches change no result, and are dropped.
#include "compiler/assembly/Families.h"
#include "compiler/assembly/Reals.h"

namespace streamexecutor::compiler::assembly {
namespace {

/// Gives whether it is shared memory. The other spaces have generic addresses.
bool takeSpace(Operation &op) {
  return op.takeAnyOf({"global", "local", "const", "shared", "shared::cta"}).starts_with("shared");
}

Value *toPointer(Operation &op, Value *address, bool isShared) {
  return isShared ? op.library.emit(op.ir, "__cvta_shared_to_generic(a)", op.ir.getPtrTy(),
                                    reinterpret(op.ir, address, op.ir.getInt32Ty()))
                  : reinterpret(op.ir, address, op.ir.getPtrTy());
}

Value *readAddress(Operation &op, unsigned place, bool isShared) {
  Builder &ir = op.ir;
  const Operand &address = op.getOperand(place);
  if (address.kind != Operand::Kind::Address)
    throw Refusal{"its address needs brackets"};
  Value *base = op.readWhole(address.parts[0]), *offset = ir.getInt64(0);
  for (const Operand &part : drop_begin(address.parts))
    offset = ir.CreateAdd(reinterpret(ir, op.readWhole(part), offset->getType(), true), offset);
  // A shared address without its offset may lie in another variable, or in none.
  return isShared
             ? toPointer(op, ir.CreateAdd(reinterpret(ir, base, offset->getType()), offset), true)
             : ir.CreatePtrAdd(toPointer(op, base, false), offset);
}

/// `last` is the place that the operand for a cache policy would have.
void dropCacheHints(Operation &op, unsigned last) {
  if (op.take("L2::cache_hint"))
    op.getOperand(last);
  op.ignore("L1::");
  op.ignore("L2::");
}

SyncScope::ID takeScope(Operation &op) {
  // A block's threads share a core, or on OpenCL a work-group, which this scope stands for.
  return op.takeAnyOf({"cta", "cluster", "gpu", "gl", "sys"}) == "cta" ? SyncScope::SingleThread
                                                                       : SyncScope::System;
}

/// An order is made with fences, since OpenCL C 1.2 has only relaxed accesses.
class MemoryOrder {
public:
  explicit MemoryOrder(Operation &op)
      : ir_(op.ir), scope_(takeScope(op)),
        name_(op.takeAnyOf({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"})) {
    op.take("mmio");
  }

  bool isVolatile() const { return name_ == "volatile"; }
  bool isAtomic() const { return !name_.empty() && name_ != "weak" && !isVolatile(); }
  void emitFenceBefore() const { emitFenceIf("release", AtomicOrdering::Release); }
  void emitFenceAfter() const { emitFenceIf("acquire", AtomicOrdering::Acquire); }

private:
  void emitFenceIf(StringRef name, AtomicOrdering ordering) const {
    if (name_ == name || name_ == "acq_rel")
      ir_.CreateFence(ordering, scope_);
  }

  Builder &ir_;
  const SyncScope::ID scope_;
  const StringRef name_;
};

DataType takeMemoryType(Operation &op, bool isAtomic) {
  const DataType type = op.takeType();
  if (type.bits < 8 || (isAtomic && type.bits > 64))
    throw Refusal{"its type is not supported"};
  return type;
}

/// Calls `access` for each element of a load or store.
void forEachElement(
    Operation &op, const Operand &value, Value *pointer, Type *type,
    function_ref<void(const Operand &element, Value *address, Align alignment)> access) {
  const StringRef vector = op.takeAnyOf({"v2", "v4", "v8"});
  const ArrayRef<Operand> elements =
      value.kind == Operand::Kind::Vector ? ArrayRef(value.parts) : ArrayRef(value);
  if (elements.size() != (vector.empty() ? 1U : vector[1] - '0'))
    throw Refusal{"its operand has the wrong number of elements"};
  const std::uint64_t bytes = type->getScalarSizeInBits() / 8;
  for (const auto &[i, element] : enumerate(elements))
    access(element, op.ir.CreateConstGEP1_64(type, pointer, i),
           commonAlignment(Align(bytes * elements.size()), bytes * i));
}

AtomicRMWInst::BinOp takeUpdate(Operation &op, DataType type) {
  using enum AtomicRMWInst::BinOp;
  const std::pair<StringRef, AtomicRMWInst::BinOp> updates[] = {
      {"add", Add},
      {"exch", Xchg},
      {"and", And},
      {"or", Or},
      {"xor", Xor},
      {"inc", UIncWrap},
      {"dec", UDecWrap},
      {"min", type.isSigned() ? Min : UMin},
      {"max", type.isSigned() ? Max : UMax}};
  if (type.isFloat()) {
    op.takeOneOf({"add"});
    return FAdd;
  }
  for (const auto &[name, update] : updates)
    if (op.take(name))
      return update;
  throw Refusal{"it names no operation"};
}

} // namespace

void lowerLoad(Operation &op) {
  const MemoryOrder order(op);
  // These two pass by the cache that other blocks do not see, and sources poll with them.
  const bool isAtomic = !op.takeAnyOf({"cg", "cv"}).empty() || order.isAtomic();
  op.takeAnyOf({"ca", "cs", "lu"});
  op.take("nc");
  dropCacheHints(op, 2);
  const DataType type = takeMemoryType(op, order.isAtomic());
  Type *held = type.toIr(op.ir.getContext());
  forEachElement(op, op.getOperand(0), readAddress(op, 1, takeSpace(op)), held,
                 [&](const Operand &element, Value *address, Align alignment) {
                   LoadInst *load =
                       op.ir.CreateAlignedLoad(held, address, alignment, order.isVolatile());
                   if (isAtomic && type.bits <= 64)
                     load->setAtomic(AtomicOrdering::Monotonic);
                   op.write(element, load, type.isSigned());
                 });
  order.emitFenceAfter();
}

void lowerStore(Operation &op) {
  const MemoryOrder order(op);
  op.takeAnyOf({"wb", "cg", "cs", "wt"});
  dropCacheHints(op, 2);
  const DataType type = takeMemoryType(op, order.isAtomic());
  order.emitFenceBefore();
  forEachElement(op, op.getOperand(1), readAddress(op, 0, takeSpace(op)),
                 type.toIr(op.ir.getContext()),
                 [&](const Operand &element, Value *address, Align alignment) {
                   StoreInst *store = op.ir.CreateAlignedStore(op.read(element, type), address,
                                                               alignment, order.isVolatile());
                   if (order.isAtomic())
                     store->setAtomic(AtomicOrdering::Monotonic);
                 });
}

void lowerAtomic(Operation &op) {
  Builder &ir = op.ir;
  constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;
  const MemoryOrder order(op);
  const DataType type = takeMemoryType(op, true);
  const unsigned first = op.name == "atom" ? 1 : 0;
  const bool compares = !type.isFloat() && op.take("cas");
  dropCacheHints(op, first + (compares ? 3 : 2));
  Value *pointer = readAddress(op, first, takeSpace(op));
  if (op.getOperand(first + 1).kind == Operand::Kind::Vector)
    throw Refusal{"vectors are not supported"};
  Value *value = op.read(first + 1, type), *old = nullptr;
  order.emitFenceBefore();
  if (compares)
    old = ir.CreateExtractValue(
        ir.CreateAtomicCmpXchg(pointer, value, op.read(first + 2, type), {}, relaxed, relaxed), 0);
  else if (type.isHalf() && op.take("add") && op.take("noftz"))
    old = op.library.emit(ir,
                          Twine(type.isPair ? "__se::ptx::addPair<" : "__se::ptx::addHalf<") +
                              getHalfMath(type) + ">(a, b)",
                          value->getType(), {pointer, value});
  else if (type.isFloat() && type.kind != DataType::Kind::Real)
    throw Refusal{"it needs .add and .noftz"};
  else
    old = ir.CreateAtomicRMW(takeUpdate(op, type), pointer, value, {}, relaxed);
  order.emitFenceAfter();
  if (op.name == "atom")
    op.write(old);
}

void lowerFence(Operation &op) {
  const bool isTotal = op.name == "membar" || op.take("sc");
  op.takeAnyOf({"acq_rel", "acquire", "release"});
  op.ir.CreateFence(isTotal ? AtomicOrdering::SequentiallyConsistent
                            : AtomicOrdering::AcquireRelease,
                    takeScope(op));
}

/// `cp.async` copies at once, so there is never anything to wait for.
void lowerCopy(Operation &op) {
  Builder &ir = op.ir;
  if (!op.take("async") || op.take("bulk") || op.take("mbarrier"))
    throw Refusal{};
  if (op.take("wait_group"))
    return void(op.getOperand(0));
  if (!op.takeAnyOf({"commit_group", "wait_all"}).empty())
    return;
  op.takeOneOf({"ca", "cg"});
  op.takeOneOf({"global"});
  op.takeOneOf({"shared", "shared::cta"});
  Value *to = readAddress(op, 0, true), *from = readAddress(op, 1, false);
  Value *bytes = op.read(2, u32);
  const bool hasPolicy = op.take("L2::cache_hint"), isPartial = op.hasOperand(hasPolicy ? 4 : 3);
  op.ignore("L2::");
  if (hasPolicy)
    op.getOperand(isPartial ? 4 : 3);
  if (isPartial) { // The operand says how many bytes to read, or whether to read none.
    ir.CreateMemSet(to, ir.getInt8(0), bytes, Align(4));
    Value *limit = op.readWhole(op.getOperand(3));
    bytes = limit->getType()->isIntegerTy(1) ? ir.CreateSelect(limit, ir.getInt32(0), bytes)
                                             : reinterpret(ir, limit, ir.getInt32Ty());
  }
  ir.CreateMemCpy(to, Align(4), from, Align(4), bytes);
}

/// PTX allows each of these to do nothing. A launch starts only after the one before it has ended.
void lowerHint(Operation &op) {
  op.ignore("");
  for (unsigned place = 0; op.hasOperand(place); ++place)
    op.getOperand(place);
  if (op.name == "createpolicy")
    op.write(op.ir.getInt64(0));
}

void lowerAddress(Operation &op) {
  Builder &ir = op.ir;
  const bool toSpace = op.take("to"), isShared = takeSpace(op);
  op.takeOneOf({"u64"});
  Value *address = op.read(1, u64);
  op.write(toSpace && isShared ? op.library.emit(ir, "__cvta_generic_to_shared(a)", ir.getInt64Ty(),
                                                 toPointer(op, address, false))
                               : toPointer(op, address, isShared));
}

void lowerSpaceTest(Operation &op) {
  const StringRef space = op.takeOneOf({"global", "local", "const", "shared", "shared::cta"});
  const StringRef test = space == "global"  ? "__isGlobal(a)"
                         : space == "local" ? "__isLocal(a)"
                         : space == "const" ? "__isConstant(a)"
                                            : "__isShared(a)";
  Value *pointer = toPointer(op, op.readWhole(op.getOperand(1)), false);
  op.write(op.library.emit(op.ir, test, op.ir.getInt1Ty(), pointer));
}

} // namespace streamexecutor::compiler::assembly
