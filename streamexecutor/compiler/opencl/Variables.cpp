#include "compiler/opencl/Variables.h"

#include "compiler/opencl/Pointers.h"
#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Tables.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// Every device has 64 KiB of constant memory, and drivers put strings and tables of their own
/// there.
constexpr std::uint64_t maxConstantBytes = 32 << 10;

/// False if it has an address, which is not known until the module is loaded.
bool writeBytes(Constant *value, const DataLayout &layout, char *bytes) {
  if (value->isNullValue() || isa<UndefValue>(value))
    return true;
  if (const auto *data = dyn_cast<ConstantDataSequential>(value)) {
    copy(data->getRawDataValues(), bytes);
    return true;
  }
  if (isa<ConstantAggregate>(value)) {
    auto *record = dyn_cast<StructType>(value->getType());
    return all_of(value->operands(), [&](const Use &part) {
      const unsigned i = part.getOperandNo();
      const std::uint64_t offset = record ? layout.getStructLayout(record)->getElementOffset(i)
                                          : i * layout.getTypeAllocSize(part->getType());
      return writeBytes(cast<Constant>(part), layout, bytes + offset);
    });
  }
  const unsigned size = layout.getTypeStoreSize(value->getType());
  const auto *bits = dyn_cast_or_null<ConstantInt>(
      ConstantFoldLoadFromConst(value, IntegerType::get(value->getContext(), 8 * size), layout));
  if (bits)
    StoreIntToMemory(bits->getValue(), reinterpret_cast<std::uint8_t *>(bytes), size);
  return bits != nullptr;
}

/// None if it has an address.
std::optional<std::string> readFirstValue(GlobalVariable &global) {
  const DataLayout &layout = global.getParent()->getDataLayout();
  std::string bytes(std::max<std::uint64_t>(layout.getTypeAllocSize(global.getValueType()), 1), 0);
  if (global.hasInitializer() && !writeBytes(global.getInitializer(), layout, bytes.data()))
    return std::nullopt;
  return bytes;
}

bool holdsAddresses(const GlobalVariable &global) {
  return global.hasInitializer() && global.getInitializer()->needsRelocation();
}

void refuseVariablesWithAddresses(Function &function, Refusals &refusals) {
  for (GlobalObject *used : findReferences(function))
    if (auto *variable = dyn_cast<GlobalVariable>(used); variable && holdsAddresses(*variable))
      replaceIn(function, *variable, [&](Builder &ir) {
        for (const User *user : variable->users())
          if (const auto *place = dyn_cast<Instruction>(user))
            refusals.add(*place,
                         "a variable that starts as an address, and is changed or pointed to ('" +
                             demangle(variable->getName()) + "')");
        return ir.CreateAlloca(variable->getValueType());
      });
}

/// Whether a kernel may leave in global memory an address that is not of global memory. Another
/// kernel that found it there would take it for one.
bool mayPublishAddresses(Module &module) {
  const auto isIn = [](const Value *pointer, function_ref<bool(const Value *)> matches) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointer, objects);
    return all_of(objects, matches);
  };
  for (Function &function : module)
    for (const StoreInst *store : collect<StoreInst>(function))
      if (store->getValueOperand()->getType()->isPointerTy() &&
          !isIn(store->getValueOperand(), IsaPred<Argument, ConstantData>) &&
          !isIn(store->getPointerOperand(), IsaPred<AllocaInst>))
        return true;
  return false;
}

void copyTablesOfAddresses(Module &module, bool publishes, Refusals &refusals) {
  SmallVector<const GlobalVariable *> tables;
  for (GlobalVariable &global : module.globals()) {
    global.removeDeadConstantUsers();
    if (holdsAddresses(global) && ((global.isConstant() && !publishes) || isOnlyRead(&global)))
      tables.push_back(&global);
  }
  forEachDefinition(module, [&](Function &function) {
    copyTables(function, [&](const GlobalVariable &table) { return is_contained(tables, &table); });
    refuseVariablesWithAddresses(function, refusals);
  });
}

} // namespace

Variables placeVariables(Module &module, kit::CodeBundle &bundle, Refusals &refusals) {
  Variables variables;
  DenseMap<const GlobalVariable *, std::size_t> places;
  const auto allocate = [&](GlobalVariable &global, std::string bytes) {
    if (places.try_emplace(&global, variables.allocations.size()).second)
      variables.allocations.push_back(
          {&global, "variable" + std::to_string(variables.allocations.size()), std::move(bytes)});
    return places[&global];
  };
  // One that cannot be given its first value is not offered.
  erase_if(bundle.globals, [&](kit::Symbol &symbol) {
    GlobalVariable *holder = module.getNamedGlobal(symbol.symbol);
    auto *global = dyn_cast<GlobalVariable>(holder->getInitializer());
    holder->eraseFromParent();
    std::optional<std::string> bytes = global ? readFirstValue(*global) : std::nullopt;
    if (bytes)
      symbol.flags = allocate(*global, std::move(*bytes));
    return !bytes;
  });

  copyTablesOfAddresses(module, mayPublishAddresses(module), refusals);

  std::uint64_t constantBytes = 0;
  for (GlobalVariable &global : module.globals()) {
    global.removeDeadConstantUsers();
    if (global.use_empty() || global.hasAttribute(sharedAttribute) || places.contains(&global))
      continue;
    std::optional<std::string> bytes = readFirstValue(global);
    if (!bytes)
      continue;
    if (global.isConstant() && global.hasInitializer() &&
        constantBytes + bytes->size() <= maxConstantBytes && isOnlyRead(&global)) {
      constantBytes += bytes->size();
      global.addAttribute(constantAttribute);
      variables.constants.push_back(
          {&global, "table" + std::to_string(variables.constants.size()), std::move(*bytes)});
    } else {
      allocate(global, std::move(*bytes));
    }
  }
  return variables;
}

} // namespace streamexecutor::compiler::opencl
