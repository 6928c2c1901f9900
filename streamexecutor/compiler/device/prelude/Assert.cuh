// <assert.h>, which takes effect anew each time it is included. The compiler is not told that a
// failure never returns: lanes that seem to come back do not count as having left a loop.
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...)                                                                                \
  ((__VA_ARGS__) ? (void)0 : __se_fail(__FILE__, __LINE__, "assertion failed: ", #__VA_ARGS__))
#endif
