// Sums over runs, whose first elements are marked. Each thread takes a piece of the elements, and
// sums the runs that start in it. What comes before the first of them is the piece's lead, which
// belongs to an earlier piece's run. Leads are added within each block, and then between blocks.
#ifndef SE_STEP_RUN_SUMS
#define SE_STEP_RUN_SUMS

namespace streamexecutor::detail::steps {

/// Integers of either sign wrap around alike.
template <typename Value> struct SumFor { using Type = u64; };
template <> struct SumFor<float> { using Type = float; };
template <> struct SumFor<double> { using Type = double; };
template <typename Value> using SumOf = typename SumFor<Value>::Type;

/// Kahan's summation, which is left out for integers, and once the sum is not finite.
template <typename Sum> struct Total {
  SE_DEVICE void add(Sum part) {
    const Sum term = part - excess, next = sum + term;
    if constexpr (Sum(1) / 2 != 0)
      excess = next - next == 0 ? (next - sum) - term : 0; // NOLINT(misc-redundant-expression)
    sum = next;
  }
  Sum sum = 0, excess = 0;
};

/// The leads from piece `first` on, through the next piece in which a run starts.
template <typename GetLead>
SE_DEVICE auto sumLeads(GetLead getLead, const u32 *runCounts, u32 first, u32 pieces) {
  Total<decltype(getLead(0))> total;
  for (u32 piece = first; piece < pieces; ++piece) {
    total.add(getLead(piece));
    if (runCounts[piece] != 0)
      break;
  }
  return total.sum;
}

/// Sums the values of one word of marks with no branch on them, which a CPU would mispredict. Part
/// 0 is what comes before the first mark. A part has four sums, so that additions overlap. Gives
/// the last part's number.
template <typename Value, typename Sum>
SE_DEVICE u32 sumParts(u32 starts, const Value *values, Sum (&parts)[markBits + 1][4]) {
  u32 last = 0;
  for (u32 k = 0; k < markBits; k += 4)
    for (u32 column = 0; column < 4; ++column, starts >>= 1)
      parts[last += starts & 1][column] += Sum(values[k + column]);
  return last;
}

template <typename Sum> SE_DEVICE Sum addUp(const Sum (&part)[4]) {
  return (part[0] + part[2]) + (part[1] + part[3]);
}

/// Writes the key and the sum of each run that starts in the piece, and gives the piece's lead.
template <typename Word, typename Value, typename Sum>
SE_DEVICE Sum sumPiece(u64 begin, u64 end, const u32 *marks, const Word *keys, const Value *values,
                       Word *runKeys, Sum *sums) {
  Sum lead = 0;
  u32 runs = 0;
  Total<Sum> total;
  const auto finishRun = [&] {
    if (runs == 0)
      lead = total.sum;
    else
      sums[runs - 1] = total.sum;
    total = {};
  };
  for (u64 first = begin; first < end; first += markBits) {
    u32 starts = marks[findMarkWord(first)];
    const u32 count = lesser<u64>(markBits, end - first);
#if SE_THREADS == 1
    if (count == markBits) {
      Sum parts[markBits + 1][4] = {};
      const u32 last = sumParts(starts, values + first, parts);
      total.add(addUp(parts[0]));
      if (last == 0)
        continue;
      finishRun();
      for (u32 k = 1; k <= last; ++k, ++runs, starts &= starts - 1) {
        runKeys[runs] = keys[first + findLowestOne(starts)];
        sums[runs] = addUp(parts[k]);
      }
      total.sum = addUp(parts[last]);
      continue;
    }
#endif
    Word heldKeys[markBits];
    Sum held[markBits];
    SE_UNROLL for (u32 k = 0; k < markBits; ++k) {
      heldKeys[k] = starts >> k & 1 ? keys[first + k] : 0;
      held[k] = k < count ? Sum(values[first + k]) : 0;
    }
    Sum part = 0;
    SE_UNROLL for (u32 k = 0; k < markBits; ++k) {
      if (starts >> k & 1) {
        total.add(part);
        finishRun();
        runKeys[runs++] = heldKeys[k];
        part = 0;
      }
      part += held[k];
    }
    total.add(part);
  }
  finishRun();
  return lead;
}

/// What a block leaves for addLeads.
template <typename Sum> struct BlockEnds {
  Sum lead;
  u64 runs; ///< How many have started by its end.
};

template <typename Word, typename Value>
SE_DEVICE void sumRuns(Block block, NoParameters, const u32 *marks, const Word *keys,
                       const Value *values, Word *runKeys, SumOf<Value> *sums,
                       BlockEnds<SumOf<Value>> *ends) {
  SE_SHARED SumOf<Value> leads[threads];
  SE_SHARED u32 runCounts[threads];
  const u64 piece = ((block.end - block.begin - 1) / (threads * markBits) + 1) * markBits;
  const u64 begin = lesser(block.begin + block.thread * piece, block.end);
  const u64 end = lesser(begin + piece, block.end);
#if SE_THREADS == 1
  const u32 runs = marks[block.index];
#else
  u32 runs = 0;
  for (u64 first = begin; first < end; first += markBits)
    runs += countOnes(marks[findMarkWord(first)]);
#endif
  u32 inBlock = 0;
  const u64 earlierBlocks = countEarlierMarks(block, marks);
  const u64 earlier = earlierBlocks + sumEarlierThreads(runs, inBlock);
  leads[block.thread] =
      sumPiece(begin, end, marks, keys, values, runKeys + earlier, sums + earlier);
  runCounts[block.thread] = runs;
  syncBlock();
  const auto getLead = [&](u32 other) { return leads[other]; };
  if (runs != 0)
    sums[earlier + runs - 1] += sumLeads(getLead, runCounts, block.thread + 1, threads);
  if (block.thread == 0)
    ends[block.index] = {sumLeads(getLead, runCounts, 0, threads), earlierBlocks + inBlock};
}

/// Its elements are the blocks of sumRuns.
template <typename Sum>
SE_DEVICE void addLeads(Block block, u32 pieces, const u32 *marks, const BlockEnds<Sum> *ends,
                        Sum *sums) {
  const auto getLead = [&](u32 other) { return ends[other].lead; };
  for (u32 piece = block.begin + block.thread; piece < block.end; piece += threads)
    if (marks[piece] != 0)
      sums[ends[piece].runs - 1] += sumLeads(getLead, marks, piece + 1, pieces);
}

} // namespace streamexecutor::detail::steps

#endif
