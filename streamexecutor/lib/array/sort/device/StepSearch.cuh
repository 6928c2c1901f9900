// Binary searches, from coarse to fine. A sample of some keys is the last of each stride of them.
// Unlike the keys that a search would visit in the whole array, it lies together, and so stays in
// the cache.
#ifndef SE_STEP_SEARCH
#define SE_STEP_SEARCH

namespace streamexecutor::detail::steps {

template <typename Word>
SE_DEVICE void takeSample(Block block, u64 stride, const Word *keys, Word *sample) {
  for (u64 i = block.begin + block.thread; i < block.end; i += threads)
    sample[i] = keys[(i + 1) * stride - 1];
}

/// Searches with no branch, which advance together so that their loads overlap. `found` comes with
/// the answers in a sample of the `count` keys, and leaves with those in the keys.
template <u32 group, typename Rank, typename Index, typename GetRank>
SE_DEVICE void refine(Index (&found)[group], Index stride, Index count, const Rank (&wanted)[group],
                      GetRank getRankAt) {
  for (u32 k = 0; k < group; ++k)
    found[k] = lesser(found[k] * stride, count + 1 - stride);
  // Each answer is one of the `choices` positions from `found` on.
  for (Index choices = stride; choices > 1; choices -= choices / 2) {
    const Index step = choices / 2;
    for (u32 k = 0; k < group; ++k)
      found[k] += step & (0 - Index(getRankAt(found[k] + step - 1) < wanted[k]));
  }
}

struct Search {
  KeyOrder order;
  u64 sortedCount;
  u64 stride; ///< Of the sample. If it is 1, the sample is the keys themselves.
};

template <typename Key>
SE_DEVICE void findLowerBounds(Block block, Search search, const Key *sorted, const Key *sample,
                               const Key *wanted, u64 *positions) {
  using Rank = decltype(getRank(*wanted, search.order));
  const u64 sampleCount = search.sortedCount / search.stride;
#if SE_THREADS == 1
  constexpr u32 group = 16;
  const u64 topStride = sampleCount + 1;
#else
  // A GPU starts with a sample of the sample, in shared memory. Its size is no power of two, or the
  // steps would all fall in one bank.
  constexpr u32 group = 1, mostOnTop = sizeof(Rank) == 8 ? 1750 : 3500;
  __shared__ Rank top[mostOnTop];
  const u64 topStride = sampleCount / lesser<u64>(mostOnTop, block.end - block.begin) + 1;
  const u32 topCount = sampleCount / topStride;
  for (u32 i = block.thread; i < topCount; i += threads)
    top[i] = getRank(sample[(i + 1) * topStride - 1], search.order);
  __syncthreads();
#endif
  for (u64 first = block.begin + block.thread; first < block.end; first += threads * group) {
    Rank ranks[group];
    u64 found[group] = {};
    for (u32 k = 0; k < group; ++k)
      ranks[k] = getRank(wanted[lesser(first + k, block.end - 1)], search.order);
#if SE_THREADS > 1
    u32 onTop[group] = {};
    refine(onTop, topCount + 1, topCount, ranks, [&](u32 i) { return top[i]; });
    found[0] = onTop[0];
#endif
    refine(found, topStride, sampleCount, ranks,
           [&](u64 i) { return getRank(sample[i], search.order); });
    refine(found, search.stride, search.sortedCount, ranks,
           [&](u64 i) { return getRank(sorted[i], search.order); });
    for (u32 k = 0; k < group; ++k)
      if (first + k < block.end)
        positions[first + k] = found[k];
  }
}

} // namespace streamexecutor::detail::steps

#endif
