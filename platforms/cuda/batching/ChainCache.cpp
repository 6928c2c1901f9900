#include "cuda/batching/ChainCache.h"

#include <algorithm>

namespace streamexecutor::cuda {
namespace {

constexpr ChainBudget::Size streamLimit{32, 1536};
constexpr std::size_t rememberedMisses = 64;
/// A chain makes way for another only after this many launches without it. Otherwise a loop with
/// more batches than fit would push out each chain just before its turn.
constexpr std::uint64_t launchesUntilStale = 4096;

// How often a key must miss before it gets a chain. The more exact key comes first, so that a
// plain loop builds nothing else.
constexpr unsigned missesForMemory = 2;
constexpr unsigned missesForKernels = 3;
constexpr unsigned missesForGeneral = 3;
/// With a chain for the same kernels at hand, one for the same memory saves little.
constexpr unsigned missesToImprove = 16;
/// A chain of one saves only half of a launch, and such chains must leave room for longer ones.
constexpr unsigned missesForSingle = 64;
constexpr std::ptrdiff_t mostSingles = 12;

std::uint64_t getGeneralKey(std::size_t length, bool startsEarly, bool isSecond) {
  return length * 4 + (startsEarly ? 2 : 0) + (isSecond ? 1 : 0);
}

} // namespace

Chain *ChainCache::findOwn(const LaunchRange &launches, const BatchKeys &keys) {
  launchCount_ += launches.size();
  if (Chain *exact = find(keys.kernelsAndMemory, launches))
    return exact;
  Chain *const similar = find(keys.kernels, launches);
  if (countMiss(keys.kernelsAndMemory) >= (similar ? missesToImprove : missesForMemory)) {
    // If a batch that recurs exactly cannot have a chain now, it should not get a worse one.
    Chain *const exact = build(keys.kernelsAndMemory, launches, findEarlyStarts(launches));
    return exact ? exact : similar;
  }
  if (!similar && countMiss(keys.kernels) >= missesForKernels)
    return build(keys.kernels, launches, findEarlyStarts(launches));
  return similar;
}

Chain *ChainCache::findSingle(const LaunchRange &launch) {
  ++launchCount_;
  const auto key = reinterpret_cast<std::uintptr_t>(launch[0].config.kernel);
  if (Chain *chain = find(key, launch))
    return chain;
  if (countMiss(key) % missesForSingle != 0)
    return findGeneral(launch, /*isSecond=*/false);
  const auto isSingle = [](const Entry &entry) { return entry.chain->getLaunches().size() == 1; };
  std::erase_if(entries_, [&](const Entry &entry) { return isSingle(entry) && isStale(entry); });
  return std::ranges::count_if(entries_, isSingle) < mostSingles ? build(key, launch, {}) : nullptr;
}

Chain *ChainCache::findGeneral(const LaunchRange &launches, bool isSecond) {
  // Edges cannot be patched, so a general chain starts either all of its nodes early or none.
  const EarlyStarts allowed = findEarlyStarts(launches);
  const bool startsEarly = allowed.count() == launches.size() - 1;
  const std::uint64_t key = getGeneralKey(launches.size(), startsEarly, isSecond);
  if (Chain *chain = find(key, launches))
    return chain;
  if (countMiss(key) < (launches.size() == 1 ? missesForSingle : missesForGeneral))
    return nullptr;
  return build(key, launches, startsEarly ? allowed : EarlyStarts());
}

Chain *ChainCache::findShort(const LaunchRange &launches) {
  const std::uint64_t key = getGeneralKey(launches.size(), false, false);
  Chain *const chain = find(key, launches);
  return chain ? chain : add(key, device_.takeReadyChain());
}

Chain *ChainCache::find(std::uint64_t key, const LaunchRange &launches) {
  for (Entry &entry : entries_) {
    if (entry.key == key && entry.chain->fits(launches)) {
      entry.lastUse = launchCount_;
      return entry.chain.get();
    }
  }
  return nullptr;
}

unsigned ChainCache::countMiss(std::uint64_t key) {
  misses_.resize(rememberedMisses);
  if (const auto known = std::ranges::find(misses_, key, &Miss::key); known != misses_.end())
    return ++known->count;
  misses_[nextMiss_++ % rememberedMisses] = {key, 1};
  return 1;
}

Chain *ChainCache::build(std::uint64_t key, const LaunchRange &launches,
                         const EarlyStarts &earlyStarts) {
  // An attempt that fails is paid for too, since looking for room takes time.
  if (!device_.getBudget().spend(launches.size()))
    return nullptr;
  ChainBudget::Share share = makeRoom(launches.size());
  if (!share)
    return nullptr;
  return add(key, {std::move(share), device_.buildChain(stream_, launches, earlyStarts)});
}

Chain *ChainCache::add(std::uint64_t key, CountedChain counted) {
  if (!counted.chain)
    return nullptr;
  entries_.push_back({std::move(counted), key, launchCount_});
  return entries_.back().chain.get();
}

ChainBudget::Share ChainCache::makeRoom(std::size_t nodes) {
  do {
    std::size_t total = nodes;
    for (const Entry &entry : entries_)
      total += entry.chain->getLaunches().size();
    if (entries_.size() >= streamLimit.graphs || total > streamLimit.nodes)
      continue;
    if (ChainBudget::Share share = device_.takeRoomForChain(nodes))
      return share;
  } while (discardStalest());
  return nullptr;
}

bool ChainCache::isStale(const Entry &entry) const {
  return launchCount_ - entry.lastUse >= launchesUntilStale;
}

bool ChainCache::discardStalest() {
  const auto stalest = std::ranges::min_element(entries_, {}, &Entry::lastUse);
  if (stalest == entries_.end() || !isStale(*stalest))
    return false;
  entries_.erase(stalest);
  return true;
}

void ChainCache::discard(const Chain &chain) noexcept {
  std::erase_if(entries_, [&](const Entry &entry) { return entry.chain.get() == &chain; });
}

void ChainCache::discardUsersOf(ModuleMask modules) noexcept {
  std::erase_if(entries_, [&](const Entry &entry) { return entry.chain->mayHaveUsed(modules); });
}

} // namespace streamexecutor::cuda
