// Compaction. One step marks elements and counts each block's marks, and another moves the marked
// elements together. The marks' memory has those counts, and then a bit for each element.
#ifndef SE_STEP_COMPACT
#define SE_STEP_COMPACT

namespace streamexecutor::detail::steps {

// ArrayMark.cuh has the twins of these.
/// Few enough that each block can add up the counts of those before it.
constexpr u32 mostMarkingBlocks = 2048;
constexpr u32 markBits = 32;
constexpr u32 markTile = 4096; ///< A block's span is a multiple of this.

/// The index in the marks' memory of the word that has the element's bit.
SE_DEVICE u64 findMarkWord(u64 element) { return mostMarkingBlocks + element / markBits; }

SE_DEVICE u64 countEarlierMarks(Block block, const u32 *marks) {
  u64 own = 0, total = 0;
  for (u32 other = block.thread; other < block.index; other += threads)
    own += marks[other];
  sumEarlierThreads(own, total);
  return total;
}

/// `isMarked(i, previous)` also gets the element before i, or 0 for the first.
template <typename IsMarked> SE_DEVICE void mark(Block block, u32 *marks, IsMarked isMarked) {
  u32 own = 0, total = 0;
#if SE_THREADS == 1
  for (u64 first = block.begin; first < block.end; first += markBits) {
    u32 word = 0;
    if (first > 0 && block.end - first >= markBits) {
      // A loop over bytes is vectorised, and a product then gathers eight of them.
      u8 flags[markBits / 8][8];
      for (u32 k = 0; k < markBits; ++k)
        reinterpret_cast<u8 *>(flags)[k] = isMarked(first + k, first + k - 1);
      for (u32 k = 0; k < markBits / 8; ++k)
        word |= u32(fromBits<u64>(flags[k]) * 0x0102040810204080 >> 56) << 8 * k;
    } else {
      for (u64 i = first; i < lesser<u64>(first + markBits, block.end); ++i)
        word |= u32(isMarked(i, i - (i > 0))) << i % markBits;
    }
    marks[findMarkWord(first)] = word;
    own += countOnes(word);
  }
#else
  constexpr u32 rows = 8;
  for (u64 first = block.begin; first < block.end; first += rows * threads) {
    bool flags[rows];
    SE_UNROLL for (u32 row = 0; row < rows; ++row) {
      const u64 i = first + row * threads + block.thread, inside = lesser(i, block.end - 1);
      flags[row] = isMarked(inside, inside - (inside > 0)) & (i < block.end);
    }
    SE_UNROLL for (u32 row = 0; row < rows; ++row) {
      const u64 i = first + row * threads + block.thread;
      const u32 word = __ballot_sync(allLanes, flags[row]);
      if (block.thread % lanes == 0 && i < block.end)
        marks[findMarkWord(i)] = word;
      own += flags[row];
    }
  }
#endif
  sumEarlierThreads(own, total);
  if (block.thread == 0)
    marks[block.index] = total;
}

SE_DEVICE void markFlags(Block block, NoParameters, const u8 *flags, u32 *marks) {
  mark(block, marks, [=](u64 i, u64) { return flags[i] != 0; });
}

/// Marks the first key of each run of equal ones.
template <typename Key>
SE_DEVICE void markRuns(Block block, KeyOrder order, const Key *keys, u32 *marks) {
  mark(block, marks, [=](u64 i, u64 previous) {
    return (i == previous) | differ(keys[i], keys[previous], order);
  });
}

/// Moves the marked elements, of `words` Words each, and says how many there are.
template <typename Word>
SE_DEVICE void compact(Block block, u64 words, const u32 *marks, const Word *elements, Word *kept,
                       u64 *keptCount) {
  const auto keep = [&](u64 from, u64 to) {
    for (u64 word = 0; word < words; ++word)
      kept[to * words + word] = elements[from * words + word];
  };
  u64 next = countEarlierMarks(block, marks);
#if SE_THREADS == 1
  for (u64 first = block.begin; first < block.end; first += markBits) {
    for (u32 bits = marks[findMarkWord(first)]; bits != 0; bits &= bits - 1) {
      if (words == 1)
        kept[next++] = elements[first + findLowestOne(bits)];
      else
        keep(first + findLowestOne(bits), next++);
    }
  }
#else
  constexpr u32 tileWords = markTile / markBits, rows = markTile / threads;
  struct alignas(8) Entry {
    u32 bits, earlier;
  };
  __shared__ Entry entries[tileWords];
  const u32 thread = block.thread, ownBit = 1U << thread % lanes;
  for (u64 first = block.begin; first < block.end; first += markTile) {
    // Elements of one word are on their way while the marks are counted.
    const u32 loads = words == 1 ? lesser<u64>(markTile, block.end - first) : 0;
    Word held[rows];
    SE_UNROLL for (u32 row = 0; row < rows; ++row) {
      held[row] = row * threads + thread < loads ? (elements + first + thread)[row * threads] : 0;
    }
    const bool hasWord = thread < tileWords && first + thread * markBits < block.end;
    const u32 bits = hasWord ? marks[findMarkWord(first) + thread] : 0;
    u32 inTile = 0;
    const u32 earlier = sumEarlierThreads(countOnes(bits), inTile);
    if (thread < tileWords)
      entries[thread] = {bits, earlier};
    __syncthreads();
    const auto forMarked = [&](u32 row, auto use) {
      const Entry entry = entries[row * (threads / lanes) + thread / lanes];
      if (entry.bits & ownBit)
        use(row * threads + thread, entry.earlier + countOnes(entry.bits & (ownBit - 1)));
    };
    if (words == 1) {
      SE_UNROLL for (u32 row = 0; row < rows; ++row) {
        forMarked(row, [&](u32, u32 to) { (kept + next)[to] = held[row]; });
      }
    } else {
      _Pragma("unroll 1") for (u32 row = 0; row < rows; ++row) {
        forMarked(row, [&](u32 from, u32 to) { keep(first + from, next + to); });
      }
    }
    next += inTile;
  }
#endif
  if (block.index == block.blocks - 1 && block.thread == 0)
    *keptCount = next;
}

} // namespace streamexecutor::detail::steps

#endif
