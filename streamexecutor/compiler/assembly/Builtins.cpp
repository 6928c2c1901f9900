#include "compiler/assembly/Builtins.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Regex.h>

namespace streamexecutor::compiler::assembly {
namespace {

/// Each that matches rewrites the name in turn. A result with no operands gets them in order.
constexpr std::pair<StringRef, StringRef> builtinSpellings[] = {
    {"^read.ptx.sreg.warpsize$", "mov.u32 $0, WARP_SZ"},
    {"^read.ptx.sreg.lanemask.(..)$", "mov.u32 $0, %lanemask_\\1"},
    {"^read.ptx.sreg.(clock64|globaltimer)$", "mov.u64 $0, %\\1"},
    {"^read.ptx.sreg.(.*)$", "mov.u32 $0, %\\1"},
    {"^shfl.sync.(.*).[if]32$", "shfl.sync.\\1.b32 $0, $2, $3, $4, $1"},
    {"^vote.ballot.sync$", "vote.sync.ballot.b32 $0, $2, $1"},
    {"^vote.(all|any|uni).sync$", "vote.sync.\\1.pred $0, $2, $1"},
    {"^match.any.sync.i(..)$", "match.any.sync.b\\1 $0, $2, $1"},
    {"^match.all.sync.i(..)p$", "match.all.sync.b\\1 $0|$1, $3, $2"},
    {"^redux.sync.u(min|max)$", "redux.sync.\\1.u32"},
    {"^redux.sync.([a-z]*)$", "redux.sync.\\1.s32"},
    {"^barrier0$", "bar.sync 0"},
    {"^barrier0.popc$", "{ .reg .pred p; setp.ne.u32 p, $1, 0; bar.red.popc.u32 $0, 0, p; }"},
    {"^barrier0.(and|or)$", "{ .reg .pred p; setp.ne.u32 p, $1, 0; bar.red.\\1.pred $0, 0, p; }"},
    {"^barrier.sync.cnt$", "barrier.sync"},
    {"^(activemask|fns|prmt)$", "\\1.b32"},
    {"^ld[gu].global.(.)\\.(i|f)([0-9]+)\\.p.*$", "ld.b\\3 $0, [$1]"},
    {"^atomic.load.(inc|dec).32.*$", "atom.\\1.u32 $0, [$1], $2"},
    {"^mulhi", "mul.hi"},
    {"^mul24", "mul24.lo"},
    {"^f(abs|min|max)", "\\1"},
    {"^saturate(.*)\\.f$", "cvt.sat\\1.f32.f32"},
    {"^(f|d)2(u?i|u?ll)\\.(r.)(.*)$", "cvt.\\3i\\4.\\2.\\1"},
    {"^(d|u?i|u?ll)2(f|d)\\.(.*)$", "cvt.\\3.\\2.\\1"}};

/// How an intrinsic's name has PTX's types.
constexpr std::pair<StringRef, StringRef> builtinTypes[] = {
    {"f", "f32"},  {"d", "f64"},  {"i", "s32"},   {"ui", "u32"}, {"s", "s16"},
    {"us", "u16"}, {"ll", "s64"}, {"ull", "u64"}, {"nan", "NaN"}};

std::string spellBuiltin(std::string name, unsigned operandCount) {
  for (const auto &[pattern, replacement] : builtinSpellings)
    name = Regex(pattern).sub(replacement, name);
  if (name.find(' ') != std::string::npos)
    return name + ';';
  SmallVector<StringRef> words(split(name, '.'));
  for (StringRef &word : words)
    for (const auto &[brief, type] : builtinTypes)
      word = word == brief ? type : word;
  std::string text = join(words, ".");
  for (unsigned i = 0; i < operandCount; ++i)
    text += (i == 0 ? " $" : ", $") + std::to_string(i);
  return text + ';';
}

} // namespace

void spellBuiltinsAsAssembly(Function &function) {
  for (CallInst *call : collect<CallInst>(function)) {
    StringRef name = call->getCalledOperand()->getName();
    if (!name.consume_front("llvm.nvvm."))
      continue;
    const Type *result = call->getType();
    SmallVector<StringRef> constraints(
        result->isStructTy() ? result->getStructNumElements() : !result->isVoidTy(), "=r");
    constraints.append(call->arg_size(), "r");
    call->setAttributes({});
    call->setCalledOperand(InlineAsm::get(call->getFunctionType(),
                                          spellBuiltin(name.str(), constraints.size()),
                                          join(constraints, ","), true));
  }
}

} // namespace streamexecutor::compiler::assembly
