// A radix sort, which takes a byte of the keys in each pass, from the lowest up. In a pass each
// block counts its keys' digits into its row of a table. The table then tells where to move them.
//
// A GPU moves them with a block for each tile, of which a row has several. The tiles that run
// together then write to neighbouring places, which its cache merges.
#ifndef SE_STEP_RADIX
#define SE_STEP_RADIX

namespace streamexecutor::detail::steps {

constexpr u32 digits = 256;

/// The Value of a sort that has only keys.
struct NoValue {};
template <typename Value> constexpr bool isValue = true;
template <> inline constexpr bool isValue<NoValue> = false;

struct Pass {
  KeyOrder order;
  u32 shift;
  u32 rows;
  u32 tilesPerRow;
  u32 tileKeys;
  bool isTableSummed;  ///< Whether sumColumns has run. With few blocks, each adds them up itself.
  bool takesPositions; ///< Whether a key's value is its position, and is not read from memory.
};

template <typename Key> SE_DEVICE u32 getDigit(Key key, Pass pass) {
  return u32(getRank(key, pass.order) >> pass.shift) % digits;
}

/// On a GPU, `inRow` gets each tile's counts of the earlier tiles in its row.
template <typename Key>
SE_DEVICE void countDigits(Block block, Pass pass, const Key *keys, u64 *table,
                           [[maybe_unused]] u32 *inRow) {
  SE_SHARED u32 counts[digits];
  for (u32 digit = block.thread; digit < digits; digit += threads)
    counts[digit] = 0;
  const auto count = [&](Key key) { incrementShared(counts[getDigit(key, pass)]); };
#if SE_THREADS == 1
  forEach(block, keys, count);
#else
  inRow += u64(block.index) * pass.tilesPerRow * digits;
  for (Block tile = block; tile.begin < block.end; tile.begin = tile.end, inRow += digits) {
    inRow[block.thread] = counts[block.thread];
    tile.end = lesser(tile.begin + pass.tileKeys, block.end);
    __syncthreads();
    forEach(tile, keys, count);
    __syncthreads();
  }
#endif
  for (u32 digit = block.thread; digit < digits; digit += threads)
    table[block.index * digits + digit] = counts[digit];
}

/// Replaces each count by the sum of those above it, and adds a row with the totals. A block takes
/// some of the columns.
SE_DEVICE void sumColumns(Block block, u32 rows, u64 *table) {
  const u32 share = (rows + threads - 1) / threads;
  const u32 first = lesser(block.thread * share, rows), last = lesser(first + share, rows);
  for (u64 digit = block.begin; digit < block.end; ++digit) {
    u64 *const column = table + digit;
    u64 own = 0, total = 0;
    for (u32 row = first; row < last; ++row)
      own += column[row * digits];
    u64 above = sumEarlierThreads(own, total);
    for (u32 row = first; row < last; ++row) {
      const u64 count = column[row * digits];
      column[row * digits] = above;
      above += count;
    }
    if (block.thread == 0)
      column[rows * digits] = total;
    syncBlock();
  }
}

/// For `width` digits from `digit` on: how many keys have each in the rows before `own`, and in
/// all.
template <u32 width>
SE_DEVICE void readColumns(Pass pass, const u64 *table, u32 own, u32 digit, u64 (&earlier)[width],
                           u64 (&totals)[width]) {
  for (u32 k = 0; k < width; ++k) {
    earlier[k] = pass.isTableSummed ? table[own * digits + digit + k] : 0;
    totals[k] = pass.isTableSummed ? table[pass.rows * digits + digit + k] : 0;
  }
  if (pass.isTableSummed)
    return;
#if SE_THREADS > 1
#pragma unroll 16
#endif
  for (u32 row = 0; row < pass.rows; ++row) {
    for (u32 k = 0; k < width; ++k) {
      earlier[k] = row == own ? totals[k] : earlier[k];
      totals[k] += table[row * digits + digit + k];
    }
  }
}

#if SE_THREADS == 1
/// Moves each of the block's keys to the next place for its digit.
template <typename Key, typename Value>
SE_DEVICE void distribute(Block block, Pass pass, u64 (&next)[digits], const Key *keys,
                          const Value *values, Key *movedKeys, Value *movedValues) {
  for (u64 i = block.begin; i < block.end; ++i) {
    const Key key = keys[i];
    const u64 to = next[getDigit(key, pass)]++;
    movedKeys[to] = key;
    if constexpr (isValue<Value>)
      movedValues[to] = pass.takesPositions ? Value(i) : values[i];
  }
}

template <typename T> SE_DEVICE void copyRun(const T *from, u64 count, T *to) {
  for (u64 i = 0; i < count; ++i)
    to[i] = from[i];
}

/// StepRadixTiles.cuh has the form for many threads. Unless `tileKeys` is zero, `room` has space
/// for a tile for each block. A tile is then sorted there, in the cache, and written in long runs.
template <typename Key, typename Value>
SE_DEVICE void moveByDigit(Block block, Pass pass, const u64 *table, const u32 *, const Key *keys,
                           const Value *values, Key *movedKeys, Value *movedValues, u8 *room) {
  u64 next[digits], counts[digits];
  readColumns(pass, table, block.index, 0, next, counts);
  for (u64 digit = 0, lower = 0; digit < digits; lower += counts[digit++])
    next[digit] += lower;
  if (!isValue<Value> || pass.tileKeys == 0)
    return distribute(block, pass, next, keys, values, movedKeys, movedValues);

  room += u64(block.index) * pass.tileKeys * (sizeof(Key) + sizeof(Value));
  Key *const tileKeys = reinterpret_cast<Key *>(room);
  Value *const tileValues = reinterpret_cast<Value *>(tileKeys + pass.tileKeys);
  for (Block tile = block; tile.begin < block.end; tile.begin = tile.end) {
    tile.end = lesser(tile.begin + pass.tileKeys, block.end);
    for (u64 &count : counts)
      count = 0;
    forEach(tile, keys, [&](Key key) { ++counts[getDigit(key, pass)]; });
    u64 places[digits];
    for (u64 digit = 0, lower = 0; digit < digits; lower += counts[digit++])
      places[digit] = lower;
    distribute(tile, pass, places, keys, values, tileKeys, tileValues);
    for (u32 digit = 0; digit < digits; ++digit) {
      const u64 count = counts[digit], first = places[digit] - count;
      copyRun(tileKeys + first, count, movedKeys + next[digit]);
      copyRun(tileValues + first, count, movedValues + next[digit]);
      next[digit] += count;
    }
  }
}
#endif

/// Moves values of `words` Words each to where their positions have been sorted.
template <typename Position, typename Word>
SE_DEVICE void permute(Block block, u64 words, const Position *positions, const Word *values,
                       Word *moved) {
  // Neighbouring threads share a value, so that they read and write neighbouring words.
  const u32 team = lesser<u64>(words, threads), teams = threads / team;
  if (block.thread >= teams * team)
    return;
  for (u64 i = block.begin + block.thread / team; i < block.end; i += teams) {
    const Word *const from = values + positions[i] * words;
    for (u64 word = block.thread % team; word < words; word += team)
      moved[i * words + word] = from[word];
  }
}

} // namespace streamexecutor::detail::steps

#endif
