// Status 3 tells the library not to try the system's compiler, which has no such limits.

// FAIL(CRASH): -DCRASHES
// CRASH: Limits.cu: error: the compiler's front end crashed
// CRASH: status 3
#ifdef CRASHES
#pragma clang __debug crash
#endif

// FAIL(TIME): -DLOOPS --time-limit=1
// TIME: Limits.cu: error: the compiler's front end passed its time limit of 1 s
// TIME: status 3
#define TEN(x) x x x x x x x x x x
#ifdef LOOPS
constexpr bool spin(int seed) {
  for (int i = 0; i < 100000; ++i)
    seed ^= i;
  return true;
}
TEN(TEN(TEN(TEN(static_assert(spin(__COUNTER__));))))
#endif

// FAIL(MEMORY): -DGROWS --memory-limit=128
// MEMORY: Limits.cu: error: the compiler's front end passed its memory limit of 128 MiB
// MEMORY: status 3
#ifdef GROWS
int sum = 0 TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(+1)))))))));
#endif
