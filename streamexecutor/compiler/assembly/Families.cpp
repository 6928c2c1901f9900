#include "compiler/assembly/Families.h"

#include <llvm/ADT/StringExtras.h>

namespace streamexecutor::compiler::assembly {

const Family *findFamily(StringRef name) {
  using enum Family::Kind;
  static constexpr Family families[] = {
      {"add addc sub subc", Pairwise, lowerSum, lowerFloatArithmetic},
      {"mul mad madc mul24 mad24", Pairwise, lowerProduct, lowerFloatArithmetic},
      {"div rem", Pure, lowerQuotient, lowerFloatArithmetic},
      {"abs neg", Pairwise, lowerSign, lowerFloatSign},
      {"min max", Pairwise, lowerExtreme, lowerFloatExtreme},
      {"sad", Pure, lowerDistance},
      {"dp4a dp2a", Pure, lowerDot},
      {"vadd vsub vabsdiff vmin vmax vshl vshr vset", Pure, lowerVideo},

      {"and or xor not cnot", Pure, lowerLogic},
      {"lop3", Pure, lowerLookUp},
      {"shl shr", Pure, lowerShift},
      {"shf", Pure, lowerFunnel},
      {"popc clz brev", Pure, lowerBitCount},
      {"bfind", Pure, lowerFindBit},
      {"fns", Pure, lowerFindNthBit},
      {"bfe", Pure, lowerExtract},
      {"bfi", Pure, lowerInsert},
      {"bmsk", Pure, lowerMask},
      {"szext", Pure, lowerExtend},
      {"prmt", Pure, lowerPermute},
      {"mov", Pure, lowerMove},

      {"fma rcp sqrt", Pairwise, lowerFloatArithmetic},
      {"rsqrt sin cos lg2 ex2 tanh", Pairwise, lowerFloatFunction},
      {"copysign", Pure, lowerFloatSign},
      {"set setp", Pairwise, lowerComparison},
      {"selp slct", Pure, lowerSelection},
      {"testp", Pure, lowerClassTest},
      {"cvt", Pure, lowerConversion},

      {"ld ldu", Effects, lowerLoad},
      {"st", Effects, lowerStore},
      {"atom red", Effects, lowerAtomic},
      {"fence membar", Effects, lowerFence},
      {"cp", Effects, lowerCopy},
      {"prefetch prefetchu applypriority discard createpolicy nanosleep pmevent griddepcontrol "
       ".pragma",
       Pure, lowerHint},
      {"cvta", Pure, lowerAddress},
      {"isspacep", Pure, lowerSpaceTest},

      {"shfl", Effects, lowerShuffle},
      {"vote", Effects, lowerVote},
      {"match", Effects, lowerMatch},
      {"redux", Effects, lowerReduction},
      {"activemask", Effects, lowerActiveMask},
      {"bar barrier", Effects, lowerBarrier},
      {"exit trap brkpt", Effects, lowerEnd}};
  const auto *found = find_if(
      families, [&](const Family &family) { return is_contained(split(family.names, ' '), name); });
  return found == std::end(families) ? nullptr : found;
}

} // namespace streamexecutor::compiler::assembly
