/// \file
/// What se-compile's CPU code and the runtime that loads it agree on. Programs have such code built
/// in, so BuiltInAbi.h says how this may change.
#pragma once

#include <cstdint>
#include <string_view>

namespace streamexecutor::compiler {

/// The formats of a kit::CodeBundle that holds a shared object, and one that holds bitcode to be
/// linked. A module's `extra` has a line on how each kernel was compiled, a null, and then the
/// bitcode from which code for one shape is made.
inline constexpr std::string_view cpuFormat = "cpu-module-2";
inline constexpr std::string_view objectFormat = "llvm-object-1";

/// The module's table of addresses for Context::exports.
inline constexpr const char *exportsSymbol = "__se_exports";

/// se-compile's exit status when the front end crashed or passed a limit. No other compiler should
/// then be given the source.
inline constexpr int overwhelmedStatus = 3;

/// Comes after the errors that refuse a source, and before others in its device code.
inline constexpr std::string_view otherErrorsNote = "note: these errors were passed over:\n";
/// Ends se-compile's errors about a source that has host functions.
inline constexpr std::string_view hostCodeNote = "note: the source's host code was passed over";

inline constexpr std::uint32_t laneCount = 32;
/// In the shape that code is for, this is any multiple of 32 along x, and any size along y or z.
inline constexpr std::uint32_t anySize = 0;
/// Code may read this far to either side of shared and private memory, and ignores what it finds.
inline constexpr std::uint64_t scratchMargin = 32 << 10;
/// Nothing else lies this close above the start of dynamic shared memory, so a kernel that overruns
/// that a little does no harm.
inline constexpr std::uint64_t reservedSharedBytes = 256 << 10;

/// Lanes of one warp that wait at the same barrier. A warp is one group until some of its lanes
/// reach a barrier without the others.
struct Group {
  /// Twice the barrier's number, counted from 1, plus a bit that flips each time the block gets
  /// through a barrier. Zero once the lanes have returned.
  std::uint32_t state;
  std::uint32_t lanes;
  std::uint32_t warp;
};

/// A warp operation or barrier that a lane has reached.
struct Wait {
  std::uint32_t kind; ///< SE_HOST_WAIT_...
  std::uint32_t line;
  std::uint32_t mask;
  std::uint32_t warp;
  std::uint32_t lane;
};

/// One call from the runtime.
struct Context {
  const void *const *arguments; ///< An address for each of the kernel's parameters.
  void *const *exports;         ///< How code for one shape reaches its module's variables.
  void *shared;                 ///< The entry's parameter, for the functions that it calls.
  std::uint32_t blockIdx[3];
  std::uint32_t blockDim[3];
  std::uint32_t gridDim[3];
  std::uint32_t sharedBytes; ///< Of dynamic shared memory.

  /// Ends the launch with a failed assertion or a trap. It does not return.
  void (*fail)(Context *, std::uint32_t thread, const char *file, std::uint32_t line,
               const char *what, const char *detail);
  /// The same for an access to this byte of dynamic shared memory.
  void (*overrun)(Context *, std::uint32_t thread, const char *file, std::uint32_t line,
                  std::int64_t byte);
  /// For Layout::Thread. See SeHostWait.
  std::uint64_t (*wait)(Context *, std::uint32_t thread, std::uint32_t kind, std::uint32_t line,
                        std::uint32_t mask, std::uint32_t sourceLane, std::uint64_t value);
  /// For groups that are not all at one barrier. Gives the state of those to run next, after those
  /// in `current`, or zero if none is left. `lines` has each barrier's line, by its number.
  std::uint32_t (*chooseGroups)(Context *, const Group *groups, std::uint32_t count,
                                std::uint32_t current, const std::uint32_t *lines);
  /// Ends the launch, since `first` waits for the lane that has reached `second` instead.
  void (*failToMeet)(Context *);
  Wait first;
  Wait second;
};

/// How code runs a block's threads.
enum class Layout : std::uint32_t {
  None,
  Rows,   ///< A vector has up to 32 threads of one row, along x.
  Warps,  ///< A vector is a warp, which may span rows.
  Loop,   ///< One thread after another. None of them waits.
  Thread, ///< The code runs one thread, which may wait. The runtime gives it a fiber.
};

enum CodeFlags : std::uint32_t {
  HasBarriers = 1 << 0, ///< Each vector of a block needs a frame and private memory of its own.
  MayFork = 1 << 1,     ///< There may be a group, and so a frame, for each thread.
  SeesWarps = 1 << 2,   ///< The result depends on which threads share a vector.
};

struct Code {
  /// Runs `count` blocks along x from the context's blockIdx. With Layout::Thread it runs thread
  /// number `count` of that block. Static shared memory lies below `shared`, and dynamic above.
  void (*run)(Context *, void *shared, void *privates, void *frames, std::uint32_t count);
  Layout layout;
  std::uint32_t flags;
  std::uint64_t privateBytes; ///< For each vector.
  std::uint64_t frameBytes;   ///< For each group.
};

/// What a kernel's symbol names. In code for any shape, `second` is for the blocks whose rows are
/// not warps, if that matters. In code for one shape it gives the same results as `first`, and may
/// be faster.
struct KernelCode {
  Code first;
  Code second;
  std::uint64_t staticSharedBytes; ///< With padding.
};

} // namespace streamexecutor::compiler
