// Random numbers, in the common part of CUDA C++, OpenCL C and C++: HostDraws.cpp includes this
// too.
//
// The generator is Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As
// Easy as 1, 2, 3" (2011). The seed is its key. The first two words of the counter number the
// block, and the third tells normal numbers from uniform ones. Each draw function gives one block:
// 16 bytes of neighbouring values.

SE_FUNCTION void philox(u64 seed, u64 block, u32 distribution, u32 *words) {
  u32 a = (u32)block, b = (u32)(block >> 32), c = distribution, d = 0;
  u32 low = (u32)seed, high = (u32)(seed >> 32);
  SE_UNROLL
  for (int step = 0; step < 10; ++step) {
    const u64 first = (u64)a * 0xD2511F53U, second = (u64)c * 0xCD9E8D57U;
    a = (u32)(second >> 32) ^ b ^ low;
    b = (u32)second;
    c = (u32)(first >> 32) ^ d ^ high;
    d = (u32)first;
    low += 0x9E3779B9U;
    high += 0xBB67AE85U;
  }
  words[0] = a;
  words[1] = b;
  words[2] = c;
  words[3] = d;
}

SE_FUNCTION u64 joinWords(const u32 *words) { return (u64)words[1] << 32 | words[0]; }

// Each step is exact, so that all devices agree.
SE_FUNCTION f32 toUnit_f32(u32 word) { return (f32)(i32)(word >> 8) * 0x1p-24f; }

SE_FUNCTION void drawUniform_u32(u64 seed, u64 block, u32 *values) {
  philox(seed, block, 0, values);
}

SE_FUNCTION void drawUniform_u64(u64 seed, u64 block, u64 *values) {
  u32 words[4];
  philox(seed, block, 0, words);
  values[0] = joinWords(words);
  values[1] = joinWords(words + 2);
}

SE_FUNCTION void drawUniform_f32(u64 seed, u64 block, f32 *values) {
  u32 words[4];
  philox(seed, block, 0, words);
  SE_UNROLL
  for (int k = 0; k < 4; ++k)
    values[k] = toUnit_f32(words[k]);
}

// Box and Muller's transform. The logarithm's argument is above 0 and at most 1, and has all 32
// bits where it is small, so that the tails reach 6.7 standard deviations.
SE_FUNCTION void drawNormal_f32(u64 seed, u64 block, f32 *values) {
  u32 words[4];
  philox(seed, block, 1, words);
  SE_UNROLL
  for (int k = 0; k < 4; k += 2) {
    const f32 radius = sqrt(-2 * log(((f32)words[k] + 0.5f) * 0x1p-32f));
    const f32 halfTurns = 2 * toUnit_f32(words[k + 1]);
    values[k] = radius * cospi(halfTurns);
    values[k + 1] = radius * sinpi(halfTurns);
  }
}

#if SE_USES_DOUBLE
SE_FUNCTION f64 toUnit_f64(u64 word) { return (f64)(i64)(word >> 11) * 0x1p-53; }

SE_FUNCTION void drawUniform_f64(u64 seed, u64 block, f64 *values) {
  u64 words[2];
  drawUniform_u64(seed, block, words);
  values[0] = toUnit_f64(words[0]);
  values[1] = toUnit_f64(words[1]);
}

SE_FUNCTION void drawNormal_f64(u64 seed, u64 block, f64 *values) {
  u32 words[4];
  philox(seed, block, 1, words);
  const f64 radius = sqrt(-2 * log(1 - toUnit_f64(joinWords(words))));
  const f64 halfTurns = 2 * toUnit_f64(joinWords(words + 2));
  values[0] = radius * cospi(halfTurns);
  values[1] = radius * sinpi(halfTurns);
}
#endif
