#include "cuda/batching/ChainBudget.h"

#include <algorithm>

namespace streamexecutor::cuda {
namespace {

using Size = ChainBudget::Size;

Size operator+(Size a, Size b) { return {a.graphs + b.graphs, a.nodes + b.nodes}; }
Size operator-(Size a, Size b) { return {a.graphs - b.graphs, a.nodes - b.nodes}; }
bool isWithin(Size size, Size bound) {
  return size.graphs <= bound.graphs && size.nodes <= bound.nodes;
}

} // namespace

ChainBudget::Share ChainBudget::takeForChain(std::size_t nodes) {
  const Size size{1, nodes};
  const std::lock_guard lock(mutex_);
  if (!isWithin(chains_ + size, limit))
    return nullptr;
  chains_ = chains_ + size;
  all_ = all_ + size;
  return {this, {size, /*isChain=*/true}};
}

ChainBudget::Share ChainBudget::addGraph(std::size_t nodes) {
  const Size size{1, nodes};
  {
    const std::lock_guard lock(mutex_);
    all_ = all_ + size;
  }
  notePoolsGrown();
  return {this, {size, /*isChain=*/false}};
}

void ChainBudget::giveBack(Size size, bool isChain) {
  const std::lock_guard lock(mutex_);
  all_ = all_ - size;
  if (isChain)
    chains_ = chains_ - size;
}

bool ChainBudget::fitsPools() const {
  const std::lock_guard lock(mutex_);
  return isWithin(all_, pools_);
}

void ChainBudget::notePoolsGrown() {
  const std::lock_guard lock(mutex_);
  pools_ = {std::max(pools_.graphs, all_.graphs), std::max(pools_.nodes, all_.nodes)};
}

void ChainBudget::earn(std::size_t launches) {
  if (credit_.load(std::memory_order_relaxed) < mostCredit)
    credit_.fetch_add(static_cast<std::int64_t>(launches), std::memory_order_relaxed);
}

bool ChainBudget::spend(std::size_t nodes) {
  constexpr std::size_t nodesForTheGraphItself = 8;
  const auto cost = static_cast<std::int64_t>(nodes + nodesForTheGraphItself) * launchesPerNode;
  if (credit_.load(std::memory_order_relaxed) < cost)
    return false;
  // Threads that race here leave a debt, which later launches pay.
  credit_.fetch_sub(cost, std::memory_order_relaxed);
  return true;
}

} // namespace streamexecutor::cuda
