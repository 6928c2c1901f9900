#include "compiler/embed/Shapes.h"

#include "compiler/CpuAbi.h"
#include "compiler/passes/Primitives.h"

namespace streamexecutor::compiler::embed {
namespace {

std::vector<BlockShape> chooseFor(Function &kernel, std::uint64_t launchBound,
                                  ArrayRef<BlockShape> listed) {
  const auto reads = [&](Index index) {
    return any_of(instructions(kernel),
                  [&](const Instruction &instruction) { return isIndex(&instruction, index); });
  };
  const bool hasRows = reads(Index::Thread + 1), hasPlanes = reads(Index::Thread + 2);
  // Cooperative groups and CUB read all three to number the threads, in blocks of one row too.
  const bool isTiled = hasRows && (!hasPlanes || reads(Index::Block + 1));
  std::vector<BlockShape> shapes(listed.begin(), listed.end());
  shapes.push_back(hasRows || hasPlanes ? BlockShape{anySize, anySize, anySize}
                                        : BlockShape{anySize, 1, 1});
  if (!listed.empty())
    return shapes;
  // thenLaunchFor takes 256 threads too.
  const unsigned threads = launchBound != 0 ? std::min<std::uint64_t>(launchBound, 1024) : 256;
  // One thread would leave 31 lanes idle, and its code is quickly made.
  if (!hasRows && none_of(instructions(kernel), mayWait))
    shapes.push_back({1, 1, 1});
  if (!isTiled)
    shapes.push_back({threads, 1, 1});
  else if (hasPlanes)
    shapes.insert(shapes.end(), {{8, 8, 4}, {8, 8, 8}});
  else
    shapes.insert(shapes.end(), {{16, 16, 1}, {32, 8, 1}});
  return shapes;
}

} // namespace

std::map<BlockShape, std::vector<std::string>>
chooseShapes(Module &prepared, ArrayRef<kit::Symbol> kernels, ArrayRef<BlockShape> listed) {
  std::map<BlockShape, std::vector<std::string>> symbols;
  for (const kit::Symbol &kernel : kernels)
    for (const BlockShape &shape :
         chooseFor(*prepared.getFunction(kernel.symbol), kernel.value, listed))
      if (!is_contained(symbols[shape], kernel.symbol))
        symbols[shape].push_back(kernel.symbol);
  return symbols;
}

} // namespace streamexecutor::compiler::embed
