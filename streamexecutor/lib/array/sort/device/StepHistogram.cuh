// Histograms. findBin gives an element's bin, or noBin, for each way to describe the bins.
#ifndef SE_STEP_HISTOGRAM
#define SE_STEP_HISTOGRAM

namespace streamexecutor::detail::steps {

constexpr u32 noBin = 0xffffffff;

/// Integers between whole bounds. A bin is floor((x - low) * ratio), where the ratio is bins /
/// (high - low), rounded up in fixed point. That is exact with twice as many fractional bits as x -
/// low has.
struct WholeBins {
  u32 count;
  u32 whole;       ///< The ratio's whole part.
  u64 fraction[2]; ///< Its fractional part, the upper bits first.
  u64 first;       ///< The least value of the elements' type that is counted,
  u64 extent;      ///< how far it is from the greatest,
  u64 skipped;     ///< and how far from `low`.
};
/// For bounds at most 2^32 apart, which need only the first half of the fraction.
struct NarrowBins : WholeBins {};

SE_DEVICE u64 multiplyHigh(u64 a, u64 b) {
  const u64 middle = (a >> 32) * u32(b) + (u64(u32(a)) * u32(b) >> 32);
  return (a >> 32) * (b >> 32) + (middle >> 32) + ((u32(a) * (b >> 32) + u32(middle)) >> 32);
}

template <typename Bits> SE_DEVICE u32 findBin(Bits x, const NarrowBins &bins) {
  const Bits above = x - Bits(bins.first);
  const u32 distance = u32(above) + u32(bins.skipped);
  const u32 bin = distance * bins.whole + u32(multiplyHigh(distance, bins.fraction[0]));
  return above <= Bits(bins.extent) ? bin : noBin;
}

template <typename Bits> SE_DEVICE u32 findBin(Bits x, const WholeBins &bins) {
  const Bits above = x - Bits(bins.first);
  const u64 distance = above + bins.skipped, lower = multiplyHigh(distance, bins.fraction[1]);
  const bool carries = distance * bins.fraction[0] + lower < lower;
  const u32 bin = distance * bins.whole + multiplyHigh(distance, bins.fraction[0]) + carries;
  return above <= Bits(bins.extent) ? bin : noBin;
}

/// All others. The bin is floor((x - low) * bins / (high - low)) in double.
struct RealBins {
  u32 count;
  float low, high, scale;  ///< For an estimate in float,
  float trusted;           ///< which is right if it is nearer than this to the middle of a bin.
  u64 exactLow, exactHigh; ///< The bits of doubles, which some devices cannot name.
};

template <typename T> SE_DEVICE u32 findExactBin(T element, const RealBins &bins) {
#if SE_HAS_DOUBLE
  const auto x = double(element);
  const double low = fromBits<double>(bins.exactLow), high = fromBits<double>(bins.exactHigh);
  if (!(x >= low && x < high))
    return noBin;
  return lesser(u32((x - low) * bins.count / (high - low)), bins.count - 1);
#else
  const auto x = float(element);
  if (!(x >= bins.low && x < bins.high))
    return noBin;
  return lesser(u32((x - bins.low) * bins.scale), bins.count - 1);
#endif
}

template <typename T> SE_DEVICE u32 findBin(T x, const RealBins &bins) {
  return findExactBin(x, bins);
}

/// Gives noBin where it is not sure. It has no branch, so that loops over it are vectorised.
SE_DEVICE u32 estimateBin(float x, const RealBins &bins) {
  constexpr float rounder = 0x1.8p23F; // Floats near it are whole numbers.
  const float estimate = (x - bins.low) * bins.scale - 0.5F, rounded = estimate + rounder;
  const u32 bin = fromBits<u32>(rounded) - fromBits<u32>(rounder);
  const bool isSure = (bin < bins.count) & (fabsf(estimate - (rounded - rounder)) < bins.trusted);
  return bin | (u32(isSure) - 1);
}

SE_DEVICE u32 findBin(float x, const RealBins &bins) {
  const u32 bin = estimateBin(x, bins);
  return bin != noBin ? bin : findExactBin(x, bins);
}

/// Calls `use` with the bin of each of the block's elements that has one.
template <typename T, typename Bins, typename Use>
SE_DEVICE void forEachBin(Block block, const Bins &bins, const T *elements, Use use) {
  forEach(block, elements, [&](T x) {
    if (const u32 bin = findBin(x, bins); bin != noBin)
      use(bin);
  });
}

#if SE_THREADS == 1
template <typename Use>
SE_DEVICE void forEachBin(Block block, const RealBins &bins, const float *elements, Use use) {
  constexpr u32 strip = 64;
  for (; block.end - block.begin >= strip; block.begin += strip) {
    u32 found[strip], any = 0;
    for (u32 k = 0; k < strip; ++k)
      any |= found[k] = estimateBin(elements[block.begin + k], bins);
    if (any != noBin) {
      for (const u32 bin : found)
        use(bin);
    } else {
      forEachBin<float, RealBins>({block.begin, block.begin + strip, 0, 0, 0}, bins, elements, use);
    }
  }
  forEachBin<float, RealBins>(block, bins, elements, use);
}
#endif

/// A count has 64 bits, and is updated as two halves since some devices have no wider atomics.
SE_DEVICE void addToCount(u32 *halves, u32 bin, u32 amount) {
  u32 *const lower = halves + 2 * u64(bin);
  if (addAtomically(lower, amount) + amount < amount)
    addAtomically(lower + 1, 1);
}

/// With at most this many bins, a block counts by itself first.
constexpr u32 mostSharedBins = 4096;

template <typename T, typename Bins>
SE_DEVICE void countBins(Block block, Bins bins, const T *elements, u32 *halves) {
  if (bins.count > mostSharedBins) {
    for (u64 i = block.begin + block.thread; i < block.end; i += threads)
      if (const u32 bin = findBin(elements[i], bins); bin != noBin)
        addToCount(halves, bin, 1);
    return;
  }
  SE_SHARED u32 counts[mostSharedBins];
  for (u32 bin = block.thread; bin < bins.count; bin += threads)
    counts[bin] = 0;
  syncBlock();
  forEachBin(block, bins, elements, [&](u32 bin) { incrementShared(counts[bin]); });
  syncBlock();
  for (u32 bin = block.thread; bin < bins.count; bin += threads)
    if (counts[bin] != 0)
      addToCount(halves, bin, counts[bin]);
}

} // namespace streamexecutor::detail::steps

#endif
