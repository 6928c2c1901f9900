// Checks indices. A thread keeps its first bad one in registers, so that its loads stay free to
// overlap, and tells the stream when it ends. SE_BAD_INDEX is the stream's record.

#define SE_NOWHERE (~(u64)0)

#if SE_CHECKS_INDICES
#if SE_THREADS == 1 && defined(__clang__)
#define SE_LIKELY(condition) __builtin_expect(condition, 1)
#else
#define SE_LIKELY(condition) (condition)
#endif

// The twin of BadIndex in BadIndex.h.
typedef struct {
  u32 use;
  u32 isSigned;
  u64 position;
  u64 index;
  u64 size;
} BadIndex;

SE_FUNCTION u64 checkIndex(BadIndex *bad, u32 use, u32 isSigned, u64 position, u64 index,
                           u64 size) {
  if (SE_LIKELY(index < size))
    return index;
  if (bad->use == 0) {
    bad->use = use;
    bad->isSigned = isSigned;
    bad->position = position;
    bad->index = index;
    bad->size = size;
  }
  return SE_NOWHERE;
}

SE_FUNCTION void reportBadIndex(SE_DEVICE BadIndex *record, const BadIndex *bad) {
  if (bad->use != 0 && SE_COMPARE_AND_SWAP(&record->use, 0U, bad->use) == 0) {
    record->isSigned = bad->isSigned;
    record->position = bad->position;
    record->index = bad->index;
    record->size = bad->size;
  }
}

#define SE_START_CHECKS() BadIndex bad = {0, 0, 0, 0, 0}
#define SE_LEAVE() reportBadIndex(SE_BAD_INDEX, &bad)
#else
#define SE_START_CHECKS()
#define SE_LEAVE()
#endif
