// The loop that runs a kernel's threads, and the entry points that the plugin looks up.
// HostScheduler.h says how the loop gives way to fibers at a barrier.
#pragma once

#include "Threads.cuh"

namespace __se {

template <class P> struct Argument {
  static const P &load(const void *address) { return *static_cast<const P *>(address); }
};
template <class P> struct Argument<P &> {
  static P &load(const void *address) { return *Argument<P *>::load(address); }
};

// The last wide integer among a kernel's arguments, which is most often its element count.
struct NoBound {};
template <class T> inline constexpr bool isBound = false;
template <> inline constexpr bool isBound<int> = true;
template <> inline constexpr bool isBound<long> = true;
template <> inline constexpr bool isBound<long long> = true;
template <> inline constexpr bool isBound<unsigned> = true;
template <> inline constexpr bool isBound<unsigned long> = true;
template <> inline constexpr bool isBound<unsigned long long> = true;

template <class Guess> Guess guessBound(Guess guess) { return guess; }
template <class Guess, class First, class... Rest>
auto guessBound(Guess guess, const First &first, const Rest &...rest) {
  if constexpr (isBound<First>)
    return guessBound(first, rest...);
  else
    return guessBound(guess, rest...);
}

template <class Index> uint3 unflatten(Index index, unsigned width, unsigned height) {
  if (index < width)
    return {(unsigned)index, 0, 0};
  const Index row = index / width;
  if (row < height)
    return {(unsigned)(index % width), (unsigned)row, 0};
  return {(unsigned)(index % width), (unsigned)(row % height), (unsigned)(row / height)};
}

// One call from the plugin.
struct Launch : SeHostBlock {
  const void *const *arguments; // Without the shared ones, which are no parameters.
  SeStatus (*callKernel)(const void *const *arguments);
  // Runs blocks until `end`, or until one waits. It is the only code made for each kernel.
  void (*runBlocks)(Launch &launch);
  uint64_t end;
};

static SeStatus runOnFiber(SeHostBlock *block, uint32_t thread) {
  const Launch &launch = *static_cast<Launch *>(block);
  setThread(unflatten(thread, blockDim.x, blockDim.y));
  return launch.callKernel(launch.arguments);
}

static __attribute__((noinline)) SeStatus runUntilWait(Launch &launch) {
  jmp_buf exit;
  if (const SeStatus status = setjmp(exit))
    return status;
  running.exit = &exit;
  launch.runBlocks(launch);
  return SE_OK;
}

// For a block whose indices may wrap around.
static __attribute__((noinline, cold)) void runBlockSlowly(const Launch &launch) {
  for (unsigned i = 0; i < blockDim.x * blockDim.y * blockDim.z && !waited; ++i) {
    setThread(unflatten(i, blockDim.x, blockDim.y));
    launch.callKernel(launch.arguments);
  }
}

// A CPU thread's first use of the module's state allocates it. Before version 2.40, glibc does not
// preserve vector registers there, so this call, which the compiler cannot see into, comes first.
static void touchState() { waited = false; }
static void (*const volatile prepareState)() = touchState;

static SeStatus run(const SeHostCall &call, const void **arguments,
                    decltype(Launch::callKernel) callKernel,
                    decltype(Launch::runBlocks) runBlocks) {
  for (unsigned i = 0, count = 0; i < call.argumentCount; ++i)
    if (call.kinds[i] != SE_ARGUMENT_SHARED)
      arguments[count++] = call.addresses[i];
  Launch launch{{call.firstBlock, runOnFiber},
                arguments,
                callKernel,
                runBlocks,
                call.firstBlock + call.blockCount};
  running.call = &call;
  running.scheduler = call.scheduler;
  running.block = &launch;
  blockDim.x = call.block[0], blockDim.y = call.block[1], blockDim.z = call.block[2];
  gridDim.x = call.grid[0], gridDim.y = call.grid[1], gridDim.z = call.grid[2];
  for (; launch.index < launch.end; ++launch.index) {
    SeStatus status = runUntilWait(launch);
    if (waited)
      status = call.scheduler->finish(call.scheduler, status);
    waited = false;
    if (status != SE_OK)
      return status;
  }
  return SE_OK;
}

template <auto kernel, class Indices, class... P> struct Kernel;
template <size_t... I> struct Indices {};
template <size_t count, size_t... I>
struct MakeIndices : MakeIndices<count - 1, count - 1, I...> {};
template <size_t... I> struct MakeIndices<0, I...> { using Type = Indices<I...>; };

#ifdef __OPTIMIZE__
#define __SE_FLATTEN __attribute__((flatten))
#else
#define __SE_FLATTEN
#endif

// A loop is vectorised only if the compiler can see that `blockIdx.x * blockDim.x + threadIdx.x`
// goes up by one and never wraps, so both factors are bounded and set again. It needs no masked
// stores if the usual `if (i < n)` can be moved out. GCC does that itself when the loop counts `i`
// in the type of `n`. Clang has to be told, in a second copy of the loop for blocks wholly below
// `n`.
template <auto kernel, size_t... I, class... P> struct Kernel<kernel, Indices<I...>, P...> {
  static constexpr unsigned fastBlocks = (1U << 21) - 1;

  static SeStatus callKernel(const void *const *arguments) {
    kernel(Argument<P>::load(arguments[I])...);
    return SE_OK;
  }

  static void runBlocks(Launch &launch) {
    if (blockDim.x % warpSize == 0 && (blockDim.y | blockDim.z | gridDim.y | gridDim.z) == 1)
      runWholeWarps(launch, Argument<P>::load(launch.arguments[I])...);
    if (!waited && launch.index < launch.end)
      runBlocksWith(launch, Argument<P>::load(launch.arguments[I])...);
  }

  // The usual launch has one dimension and whole warps. For its blocks below the bound, the loop
  // needs no remainder and next to nothing is done between one block and the next.
  __SE_FLATTEN __attribute__((noinline)) static void runWholeWarps(Launch &launch, P... arguments) {
    const unsigned width = (((blockDim.x / warpSize - 1) & 31) + 1) * warpSize;
    auto bound = guessBound(NoBound(), arguments...);
    const uint64_t end = launch.end < fastBlocks ? launch.end : fastBlocks;
    blockIdx.y = blockIdx.z = 0;
    uint64_t index = launch.index;
    for (; index < end; ++index) {
      const unsigned block = index & fastBlocks;
      using Index = decltype(guessBound(0, bound));
      const Index first = (Index)block * width, last = first + width;
      if constexpr (isBound<decltype(bound)>) {
        if (last > bound)
          break;
      }
      blockIdx.x = block, blockDim.x = width;
      launch.index = index;
      waited = false;
#ifdef __clang__
      for (unsigned x = 0; x < width; ++x) {
        assumeBelow(block, width, x, bound);
        setThread({x, 0, 0});
#else
#pragma GCC unroll 4
      for (Index i = first; i < last; ++i) {
        setThread({(unsigned)i - block * width, 0, 0});
        if constexpr (sizeof(Index) == 8)
          wideThreadX = i - first;
#endif
        kernel(arguments...);
        if (waited)
          return;
      }
    }
    launch.index = index;
  }

  __SE_FLATTEN __attribute__((noinline)) static void runBlocksWith(Launch &launch, P... arguments) {
    const unsigned width = ((blockDim.x - 1) & 1023) + 1;
    const auto bound = guessBound(NoBound(), arguments...);
    uint3 at = unflatten(launch.index, gridDim.x, gridDim.y);
    for (const uint64_t end = launch.end; launch.index < end; ++launch.index) {
      blockIdx.x = at.x, blockIdx.y = at.y, blockIdx.z = at.z;
      waited = false;
      if (at.x < fastBlocks)
        runBlock(at.x & fastBlocks, width, bound, arguments...);
      else
        runBlockSlowly(launch);
      if (waited)
        return;
      if (++at.x == gridDim.x)
        at = at.y + 1 == gridDim.y ? uint3{0, 0, at.z + 1} : uint3{0, at.y + 1, at.z};
    }
  }

#ifdef __clang__
  template <class Bound>
  static __SE_INLINE void assumeBelow(unsigned block, unsigned width, unsigned x, Bound bound) {
    if constexpr (isBound<Bound>) {
      __builtin_assume((Bound)(block * width + x) < bound);
      __builtin_assume((uint64_t)block * width + x < (uint64_t)bound);
    }
  }

  template <class Bound>
  static __SE_INLINE void runBlock(unsigned block, unsigned width, Bound bound,
                                   const P &...arguments) {
    if constexpr (isBound<Bound>) {
      if (bound > 0 && (uint64_t)block * width + width <= (uint64_t)bound)
        return runBelow(block, width, bound, arguments...);
    }
    runBelow(block, width, NoBound(), arguments...);
  }

  template <class Bound>
  __SE_FLATTEN static __SE_INLINE void runBelow(unsigned block, unsigned width, Bound bound,
                                                const P &...arguments) {
    blockIdx.x = block, blockDim.x = width;
    const unsigned height = blockDim.y, depth = blockDim.z;
    for (unsigned z = 0; z < depth; ++z)
      for (unsigned y = 0; y < height; ++y)
        for (unsigned x = 0; x < width; ++x) {
          assumeBelow(block, width, x, bound);
          setThread({x, y, z});
          kernel(arguments...);
          if (waited)
            return;
        }
  }
#else
  template <class Bound>
  __SE_FLATTEN static __SE_INLINE void runBlock(unsigned block, unsigned width, Bound bound,
                                                const P &...arguments) {
    using Index = decltype(guessBound(0, bound));
    const Index first = (Index)block * width, end = first + width;
    blockIdx.x = block, blockDim.x = width;
    const unsigned height = blockDim.y, depth = blockDim.z;
    for (unsigned z = 0; z < depth; ++z)
      for (unsigned y = 0; y < height; ++y)
        for (Index i = first; i < end; ++i) {
          setThread({(unsigned)i - block * width, y, z});
          if constexpr (sizeof(Index) == 8)
            wideThreadX = i - first;
          kernel(arguments...);
          if (waited)
            return;
        }
  }
#endif
};

template <auto kernel, class... P> SeStatus launch(const SeHostCall &call, void (*)(P...)) {
  using Code = Kernel<kernel, typename MakeIndices<sizeof...(P)>::Type, P...>;
  const void *arguments[sizeof...(P) + 1];
  prepareState();
  return run(call, arguments, Code::callKernel, Code::runBlocks);
}

} // namespace __se

#define __SE_EXPORT(Result, symbol, parameters)                                                    \
  extern "C" __attribute__((visibility("default"), used)) Result symbol parameters

#define __SE_KERNEL_HOOK(symbol, ...)                                                              \
  __SE_EXPORT(SeStatus, symbol, (void *, const SeHostCall *__se_call)) {                           \
    return ::__se::launch<__VA_ARGS__>(*__se_call, __VA_ARGS__);                                   \
  }
#define __SE_FUNCTION_HOOK(symbol, ...)                                                            \
  __SE_EXPORT(const void *, symbol, (uint64_t *)) { return (const void *)__VA_ARGS__; }
#define __SE_GLOBAL_HOOK(symbol, ...)                                                              \
  __SE_EXPORT(const void *, symbol, (uint64_t * __se_bytes)) {                                     \
    *__se_bytes = sizeof(__VA_ARGS__);                                                             \
    return (const void *)__builtin_addressof(__VA_ARGS__);                                         \
  }
