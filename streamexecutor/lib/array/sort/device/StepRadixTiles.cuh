// A radix sort's moves on a GPU. A block sorts one tile of keys in shared memory, so that
// neighbouring threads then write to neighbouring places.
#if SE_THREADS > 1

namespace streamexecutor::detail::steps {

static_assert(threads == digits, "each thread looks after one digit");
constexpr u32 warps = threads / lanes;
constexpr i32 items = SE_ITEMS; ///< For each thread. A warp's keys are `items` rows of `lanes`.
constexpr u32 tileKeys = threads * items;
static_assert(tileKeys < 1 << 16, "a place in the tile has 16 bits");

/// The lanes of the warp that have the same digit.
SE_DEVICE u32 findPeers(u32 digit) {
  u32 peers = allLanes;
  SE_UNROLL for (u32 bit = 1; bit < digits; bit *= 2) {
    // From this form the assembler tests all the bits with one instruction.
    asm volatile("{ .reg .pred set; .reg .b32 same;\n"
                 "  and.b32 same, %1, %2; setp.ne.u32 set, same, 0;\n"
                 "  vote.sync.ballot.b32 same, set, 0xffffffff;\n"
                 "  @!set not.b32 same, same; and.b32 %0, %0, same; }"
                 : "+r"(peers)
                 : "r"(digit), "r"(bit));
  }
  return peers;
}

/// Takes places in the tile for one row of a warp's keys, in the order of the lanes.
SE_DEVICE u32 takePlace(u32 *next, u32 digit) {
  const u32 lane = threadIdx.x % lanes, peers = findPeers(digit);
  const u32 place = next[digit] + countOnes(peers & ((1U << lane) - 1));
  __syncwarp();
  if (peers >> lane == 1)
    next[digit] = place + 1;
  __syncwarp();
  return place;
}

/// Turns each warp's count of this thread's digit into the place of its first such key. Gives the
/// distance from those places to the result's, if earlier tiles have `earlier` of `total` such
/// keys.
SE_DEVICE u64 placeDigit(u32 (&counts)[warps][digits], u64 earlier, u64 total) {
  const u32 digit = threadIdx.x;
  u32 inTile = 0;
  SE_UNROLL for (u32 warp = 0; warp < warps; ++warp) inTile += counts[warp][digit];
  // One scan counts the keys with lower digits, both in all and in this tile.
  u64 all = 0;
  const u64 lower = sumEarlierThreads(total << 16 | inTile, all);
  u32 place = u16(lower);
  SE_UNROLL for (u32 warp = 0; warp < warps; ++warp) {
    const u32 count = counts[warp][digit];
    counts[warp][digit] = place;
    place += count;
  }
  return (lower >> 16) + earlier - u16(lower);
}

/// A digit for each of a thread's items, four to a register.
struct PackedDigits {
  SE_DEVICE void set(i32 i, u32 digit) {
    words[i / 4] = __byte_perm(words[i / 4], digit, 0x3210 + ((4 - i % 4) << i % 4 * 4));
  }
  SE_DEVICE u32 get(i32 i) const { return __byte_perm(words[i / 4], 0, 0x4440 + i % 4); }
  u32 words[(items + 3) / 4] = {};
};

/// Calls `use(i, place)` for each of this thread's places in a sorted tile of `count` keys. A full
/// tile needs no tests, so its items overlap.
template <typename Use> SE_DEVICE void forEachPlace(u32 count, Use use) {
  if (count == tileKeys) {
    SE_UNROLL for (i32 i = 0; i < items; ++i) use(i, threadIdx.x + u64(i * threads));
  } else {
    SE_UNROLL for (i32 i = 0; i < items; ++i) {
      if (threadIdx.x + i * threads < count)
        use(i, threadIdx.x + u64(i * threads));
    }
  }
}

/// The keys that the last tile lacks count as having the last digit, and so take the last places.
template <typename Key, typename Value>
SE_DEVICE void moveByDigit(Block block, Pass pass, const u64 *table, const u32 *inRow,
                           const Key *keys, const Value *values, Key *movedKeys, Value *movedValues,
                           u8 *) {
  __shared__ union {
    Key keys[tileKeys];
    Value values[tileKeys];
  } tile;
  __shared__ u32 next[warps][digits];
  __shared__ u64 shifts[digits];

  const u32 thread = block.thread, lane = thread % lanes, warp = thread / lanes;
  const u32 earlierInRow = inRow[u64(block.index) * digits + thread];
  u64 earlierRows[1], total[1];
  readColumns(pass, table, block.index / pass.tilesPerRow, thread, earlierRows, total);

  const u32 count = block.end - block.begin, own = warp * lanes * items + lane;
  const i32 reads = count > own ? (count - own + lanes - 1) / lanes : 0;
  keys += block.begin + own;
  Key held[items];
  SE_UNROLL for (i32 i = 0; i < items; ++i) held[i] = i < reads ? keys[i * lanes] : Key{};

  SE_UNROLL for (u32 digit = 0; digit < digits; digit += lanes) next[warp][digit + lane] = 0;
  __syncwarp();
  PackedDigits heldDigits;
  SE_UNROLL for (i32 i = 0; i < items; ++i) {
    const u32 digit = getDigit(held[i], pass) | (i < reads ? 0 : digits - 1);
    heldDigits.set(i, digit);
    incrementShared(next[warp][digit]);
  }
  __syncthreads();
  shifts[thread] = placeDigit(next, earlierRows[0] + earlierInRow, total[0]);
  __syncthreads();
  u32 places[items];
  SE_UNROLL for (i32 i = 0; i < items; ++i) {
    places[i] = takePlace(next[warp], heldDigits.get(i));
    tile.keys[places[i]] = held[i];
  }
  __syncthreads();

  PackedDigits sortedDigits;
  forEachPlace(count, [&](i32 i, u64 place) {
    const Key key = tile.keys[place];
    const u32 digit = getDigit(key, pass);
    sortedDigits.set(i, digit);
    movedKeys[shifts[digit] + place] = key;
  });
  if constexpr (isValue<Value>) {
    Value carried[items];
    const i32 loads = pass.takesPositions ? 0 : reads;
    values += block.begin + own;
    SE_UNROLL for (i32 i = 0; i < items; ++i) {
      carried[i] = i < loads ? values[i * lanes] : Value(block.begin + own + i * lanes);
    }
    __syncthreads();
    SE_UNROLL for (i32 i = 0; i < items; ++i) tile.values[places[i]] = carried[i];
    __syncthreads();
    forEachPlace(count, [&](i32 i, u64 place) {
      movedValues[shifts[sortedDigits.get(i)] + place] = tile.values[place];
    });
  }
}

} // namespace streamexecutor::detail::steps

#endif
