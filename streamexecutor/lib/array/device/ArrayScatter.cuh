// Stores each element at the `place` that SE_COMPUTE gives. No operand overlaps the output.

#define SE_STORE(READ)                                                                             \
  {                                                                                                \
    u64 place;                                                                                     \
    SE_RESULT value;                                                                               \
    SE_COMPUTE(value, READ)                                                                        \
    if (place != SE_NOWHERE)                                                                       \
      output[place] = value;                                                                       \
  }

SE_KERNEL SE_SIGNATURE {
  SE_BEGIN();
  SE_ENTER()
  SE_WALK(SE_FOR_LANES(SE_STORE), SE_STORE)
  SE_LEAVE();
}
