// Barriers and warp operations that only some threads reach.

CHECKED(returnBeforeABarrier) {
  BEGIN;
  __shared__ int values[64];
  if (t % 3 == 2) {
    values[t] = -t;
    return;
  }
  values[t] = t;
  __syncthreads();
  const int other = count - 1 - t;
  CHECK(values[other] == (other % 3 == 2 ? -other : other));
}

CHECKED(returnFromALoopWithBarriers) {
  BEGIN;
  __shared__ int turns[64];
  for (int turn = 1;; ++turn) {
    turns[t] = turn;
    if (turn > t % 4 * in[0])
      return;
    __syncthreads();
    CHECK(turns[t ^ 1] == min(turn, (t ^ 1) % 4 + 1) || (t ^ 1) >= count);
    __syncthreads();
  }
}

CHECKED(barriersUnderAFlagInSharedMemory) {
  BEGIN;
  __shared__ int flag, values[64];
  if (t == 0)
    flag = blockIdx.x % 2;
  __syncthreads();
  if (flag) {
    values[t] = t;
    __syncthreads();
    CHECK(values[count - 1] == count - 1);
  } else {
    values[count - 1 - t] = t;
    CHECK(__syncthreads_count(t % 2) == count / 2);
    CHECK(values[0] == count - 1);
  }
}

CHECKED(shufflesInTheFirstWarp) {
  BEGIN;
  if (t < 32) {
    int sum = in[t];
    for (int offset = 16; offset > 0; offset /= 2)
      sum += __shfl_xor_sync(~0U, sum, offset);
    CHECK(sum == 32 * 33 / 2);
  }
}

CHECKED(warpsGoRoundDifferentNumbersOfTimes) {
  BEGIN;
  int sum = 0;
  for (int turn = 0; turn < in[warp + 1]; ++turn)
    sum += __shfl_sync(lanes, in[t + turn], 0);
  CHECK(sum == (warp == 0 ? 1 + 2 : 33 + 34 + 35));
}

CHECKED(lanesMeetAcrossABranch) {
  BEGIN;
  if (t >= 32)
    return;
  if (lane % 2)
    CHECK(__shfl_xor_sync(~0U, 100 + t, 1) == 200 + (t ^ 1));
  else
    CHECK(__shfl_xor_sync(~0U, 200 + t, 1) == 100 + (t ^ 1));
}

CHECKED(lanesMeetInDifferentTurns) {
  BEGIN;
  if (t >= 32)
    return;
  int met = 0;
  for (int turn = 0; turn < in[3]; ++turn)
    if ((turn + lane) % 2 == 0)
      met += __popc(__ballot_sync(~0U, 1));
  CHECK(met == 2 * 32);
}

CHECKED(votesOfSomeLanes) {
  BEGIN;
  const unsigned even = __ballot_sync(lanes, lane % 2 == 0);
  CHECK(even == (lanes & 0x55555555));
  if (lane % 2 == 0) {
    CHECK(__all_sync(even, in[lane] % 2) && !__any_sync(even, lane > 31));
    CHECK(__match_any_sync(even, (long long)(lane / 4) << 40) == (even & 0xfU << lane / 4 * 4));
  }
}

CHECKED(valueOutlivesItsMemory) {
  BEGIN;
  __shared__ int values[64];
  values[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const int kept = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = 0;
  __syncthreads();
  CHECK(kept + values[0] == threadIdx.x + 1);
}

CHECKED(negationOutlivesABarrier) {
  BEGIN;
  __shared__ float values[64];
  const float negated = -(float)in[t];
  __syncthreads();
  values[t] = fmaf(negated, -2, in[0]);
  __syncthreads();
  CHECK(values[count - 1 - t] == 2 * (count - t) + 1);
}

CHECKED(buffersSwapAtEachBarrier) {
  BEGIN;
  __shared__ int first[64], second[64];
  int *from = first, *to = second;
  from[t] = to[t] = 1;
  __syncthreads();
  for (int turn = 0; turn < in[2]; ++turn) {
    to[t] = from[t] + from[count - 1 - t];
    __syncthreads();
    int *const written = to;
    to = from, from = written;
  }
  CHECK(first[0] == 4 && second[1] == 8);
}

CHECKED(localArrayOutlivesABarrier) {
  BEGIN;
  struct {
    short tag;
    long long parts[3];
  } records[2];
  for (int i = 0; i < in[1]; ++i)
    records[i] = {short(t + i), {t, 2 * t, 3 * t + i}};
  __syncthreads();
  const long long own = records[t % 2].parts[in[t] % 3];
  const long long next = __shfl_xor_sync(lanes, own, lanes == ~0U);
  CHECK(own == ((t + 1) % 3 + 1) * t + (t % 3 == 1) * (t % 2) && records[in[0]].tag == t + 1);
  CHECK(__shfl_xor_sync(lanes, next, lanes == ~0U) == own);
}

CHECKED(pointersOutliveABarrier) {
  BEGIN;
  __shared__ int cells[2][64];
  int own[2] = {t, -t};
  int *cell = cells[0] + t;
  for (int i = 0; i < t % 2; i += in[0])
    cell += 64;
  int *either = in[t] % 3 ? cell : own + t % 2;
  *cell = 5 * t;
  __syncthreads();
  CHECK(*cell == 5 * t && *either == ((t + 1) % 3 ? 5 * t : t % 2 ? -t : t));
}

CHECKED(someThreadsRunALoopOfOneLength) {
  BEGIN;
  int sum = 0;
  if (in[0] == 2 || t % 3 == 0)
    for (int i = 0; i < in[4]; ++i)
      sum += in[i] * t;
  __syncthreads();
  CHECK(sum == (t % 3 == 0 ? 15 * t : 0));
}

CHECKED(threadsJumpOutOfNestedLoops) {
  BEGIN;
  int steps = 0;
  if (t % 5 != 0)
    for (int i = in[7]; i > 0; i >>= 1)
      for (int j = 0; j < in[2]; ++j, ++steps)
        if (in[steps] > t)
          goto done;
done:
  CHECK(steps == (t % 5 == 0 ? 0 : min(t, 12)));
}

// A driver finds that the last arm cannot be reached.
CHECKED(valuesOutliveABarrierBesideAFullSwitch) {
  BEGIN;
  const long long kept = in[t] * 0x100000001LL;
  __syncthreads();
  switch (in[t] & 3) {
  case 0:
    CHECK(t % 4 == 3);
    break;
  case 1:
    CHECK(kept >> 32 == t + 1);
    break;
  case 2:
    CHECK(int(kept) == t + 1);
    break;
  case 3:
    CHECK(kept % 4 == 3);
    break;
  }
}

// A barrier is missing between the two reductions, as in much code that a GPU gets right.
CHECKED(reductionsShareTheirArray) {
  BEGIN;
  __shared__ int partial[2];
  int value = in[warp];
  for (int round = 0; round < 2; ++round) {
    value = __shfl_sync(lanes, value, 0);
    if (lane == 0)
      partial[warp] = value;
    __syncthreads();
    value = partial[0] + partial[1];
  }
  CHECK(value == 6);
}

CHECKED(shufflesAtFixedDistances) {
  BEGIN;
  const int own = in[t];
  const int down = __shfl_down_sync(~0U, own, 5), up = __shfl_up_sync(~0U, own, 3, 8);
  CHECK(down == (lane < 27 ? own + 5 : own));
  CHECK(up == (lane % 8 < 3 ? own : own - 3));
  const int across = __shfl_xor_sync(~0U, own, 3), seventh = __shfl_sync(~0U, own, 7);
  CHECK(across == (t ^ 3) + 1 && seventh == warp * 32 + 8);
  const unsigned odd = __ballot_sync(~0U, own % 2);
  CHECK(odd == 0x55555555);
  CHECK(threadIdx.x / 32 * 32 + threadIdx.x % 32 + 1 == in[threadIdx.x]);
}

CHECKED(onlyTheFirstThreadsWork) {
  BEGIN;
  __shared__ int marks[64];
  const int x = threadIdx.x, y = threadIdx.y, two = in[1];
  marks[t] = 0;
  __syncthreads();
  if (x < two * y - 1)
    marks[t] += 1;
  __syncthreads();
  if (x == 0)
    marks[t] += 2;
  __syncthreads();
  if (x <= two)
    marks[t] += 4;
  __syncthreads();
  if (x >= two)
    marks[t] += 8;
  __syncthreads();
  CHECK(marks[t] == (x < 2 * y - 1) + 2 * (x == 0) + 4 * (x <= 2) + 8 * (x >= 2));
}
