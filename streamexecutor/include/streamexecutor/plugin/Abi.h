/* The C interface between the StreamExecutor core and a platform plugin.
 *
 * A plugin is a shared object, libse_platform_<name>.so, that exports seGetPlugin. It does not
 * link the core. C++ authors use plugin/Plugin.h, which fills these tables for them.
 *
 * Versions. Every struct starts with its size and grows only at its end. Whoever reads a struct
 * treats the fields past that size as zero. Whoever fills one for its caller writes no more than
 * the size that the caller put there.
 *
 * Errors. A function returns SE_OK or another status. After a failure the core calls
 * getErrorMessage on the same thread, before anything else.
 *
 * Threads. Any thread may call any function, at the same time as others, except that the core
 * never makes two calls that queue work on one stream at once. blockHostUntilDone does not queue
 * work, so it may overlap them.
 *
 * Lifetimes. The core validates every argument, and destroys nothing that queued work needs, events
 * aside. Devices and plugins live until the process ends. Structs and strings passed to a function
 * are borrowed for that call alone.
 */
#ifndef STREAMEXECUTOR_PLUGIN_ABI_H
#define STREAMEXECUTOR_PLUGIN_ABI_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only if an existing field does. The core refuses a plugin with another value. */
#define SE_ABI_MAJOR 1

/* The size of `type` up to and including `field`. */
#define SE_SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

typedef int32_t SeStatus;
enum {
  SE_OK = 0,
  SE_INVALID_ARGUMENT = 1,
  SE_NOT_FOUND = 2,
  SE_UNAVAILABLE = 3,
  SE_UNSUPPORTED = 4,
  SE_OUT_OF_MEMORY = 5,
  SE_COMPILE_FAILED = 6,
  SE_SIGNATURE_MISMATCH = 7,
  SE_DEVICE_FAULT = 8,
  SE_INTERNAL = 9
};

/* The plugin decides what these point to. The core never looks inside. */
typedef struct SeDevice SeDevice;
typedef struct SeMemory SeMemory;
typedef struct SeStream SeStream;
typedef struct SeEvent SeEvent;
typedef struct SeHold SeHold;
typedef struct SeModule SeModule;
typedef struct SeKernel SeKernel;
typedef struct SeGraph SeGraph;

/* ---- Devices ---- */

enum { SE_DEVICE_OTHER = 0, SE_DEVICE_CPU = 1, SE_DEVICE_GPU = 2 };

/* The core calls an optional function only on a device that has the capability named beside it. */
enum {
  SE_CAN_GIVE_ADDRESSES = 1 << 0,
  SE_CAN_ALLOCATE_PINNED = 1 << 1,
  SE_CAN_REGISTER_PINNED = 1 << 2,
  SE_CAN_COPY_PITCHED = 1 << 3,
  SE_CAN_TIME_EVENTS = 1 << 4,
  SE_CAN_COMPILE = 1 << 5,
  SE_CAN_LINK = 1 << 6,
  SE_CAN_GIVE_GLOBALS = 1 << 7,
  SE_CAN_GIVE_FUNCTIONS = 1 << 8,
  SE_CAN_BUILD_GRAPHS = 1 << 9,
  SE_CAN_LAUNCH_COOPERATIVE = 1 << 10,
  SE_CAN_LAUNCH_CLUSTERS = 1 << 11,
  SE_CAN_LAUNCH_DEPENDENT = 1 << 12,
  SE_CAN_PRIORITIZE_STREAMS = 1 << 13,
  SE_CAN_GIVE_OCCUPANCY = 1 << 14,
  SE_CAN_USE_DOUBLE = 1 << 15,
  SE_CAN_SYNC_THREADS = 1 << 16,      /* Kernels may use barriers. */
  SE_CAN_SHARE_HOST_MEMORY = 1 << 17, /* Every SeMemory * is an address that the CPU can use. */
  /* For a device that lists both "host-function" and "cuda-c++": its own compiler is to get only
   * the CUDA source that the core's does not serve. */
  SE_CAN_COMPILE_AS_FALLBACK = 1 << 18
};

/* The strings live as long as the device.
 *
 * If `formats` lacks "cuda-c++", the core compiles CUDA source itself, into the first of these that
 * is listed: "host-function", "opencl-c" or "llvm-bitcode". The last two go through the plugin's
 * `compile` if it has one, and otherwise straight to loadModule. */
typedef struct SeDeviceInfo {
  uint32_t size;
  uint32_t kind; /* SE_DEVICE_... */
  const char *name;
  const char *driver;         /* Vendor and version, for people. May be null. */
  const char *const *formats; /* The code formats it takes, best first, then a null. */
  uint64_t capabilities;      /* SE_CAN_... */
  uint64_t totalMemoryBytes;
  uint64_t maxAllocationBytes;
  uint64_t maxSharedBytes; /* For one block: static plus dynamic. */
  uint64_t maxParameterBytes;
  uint32_t maxThreadsPerBlock;
  uint32_t maxBlock[3];
  uint32_t maxGrid[3];
  uint32_t computeUnits;
  uint32_t warpSize;
  uint32_t architectureMajor; /* Images that ask for more are passed over. */
  uint32_t architectureMinor;
  uint32_t sliceAlignment;    /* What a memory argument's byte offset must divide by; 0 for any. */
  uint32_t fillPatternSizes;  /* The powers of two that `fill` takes, ORed together. */
  uint32_t maxStreamPriority; /* Priorities run from 0, the default, up to this. */
} SeDeviceInfo;

/* ---- Kernels ---- */

enum { SE_ARGUMENT_VALUE = 0, SE_ARGUMENT_MEMORY = 1, SE_ARGUMENT_SHARED = 2 };

enum {
  /* As in CUDA: a shared argument is no parameter of the code. It only sizes `extern __shared__`,
   * may stand anywhere or be absent, and getParameter does not list it. */
  SE_KERNEL_IMPLICIT_SHARED = 1 << 0,
  /* parameterCount is known, and getParameter works. */
  SE_KERNEL_HAS_SIGNATURE = 1 << 1
};

/* A zero limit means the device's own; other zeros mean unknown. */
typedef struct SeKernelInfo {
  uint32_t size;
  uint32_t flags; /* SE_KERNEL_... */
  uint64_t staticSharedBytes;
  uint64_t localBytesPerThread;
  uint32_t maxThreadsPerBlock;
  uint32_t preferredThreadsPerBlock;
  uint32_t registersPerThread;
  uint32_t parameterCount;
} SeKernelInfo;

enum {
  SE_LAUNCH_COOPERATIVE = 1 << 0,
  SE_LAUNCH_DEPENDENT = 1 << 1,
  /* A hint, only for the format "host-function". The code only computes: it never blocks, uses no
   * thread-local state but errno and the floating-point environment, and needs under 32 KiB of
   * stack. So it may run on a thread that waits for it. */
  SE_LAUNCH_SELF_CONTAINED = 1 << 2
};

/* Argument i is sizes[i] bytes at addresses[i], to be copied before `launch` returns.
 *  - A value needs the alignment of the largest power of two, up to 64, that divides its size.
 *  - For memory the bytes are its SeMemory *, null if it is empty. The plugin adds offsets[i].
 *  - For shared memory the address is null and the size, which may be zero, is the block's need.
 */
typedef struct SeLaunch {
  uint32_t size;
  uint32_t flags; /* SE_LAUNCH_... */
  SeKernel *kernel;
  uint32_t block[3];
  uint32_t grid[3];    /* In blocks. Never zero. */
  uint32_t cluster[3]; /* In blocks. All zero without clusters. */
  uint32_t argumentCount;
  const void *const *addresses;
  const uint64_t *sizes;
  const uint8_t *kinds; /* SE_ARGUMENT_... */
  const uint64_t *offsets;
  uint64_t sharedBytes; /* The shared arguments' sum, each but the last padded to 64 bytes. */
  /* For a device with a sliceAlignment: the bytes of each memory argument from its offset on, or
   * UINT64_MAX for all the rest. Null if that is so for every one, or is not known. */
  const uint64_t *lengths;
} SeLaunch;

/* ---- Host code: the bytes of the format "host-function" are one SeHostFunction ---- */

/* Runs barriers for host code. Only the bundled host platform has one. */
typedef struct SeHostScheduler SeHostScheduler;

/* Some blocks of one launch, numbered with x fastest. The arguments are as in SeLaunch, except that
 * for memory the bytes are a CPU pointer with the offset added. */
typedef struct SeHostCall {
  uint32_t size;
  uint32_t argumentCount;
  const void *const *addresses;
  const uint64_t *sizes;
  const uint8_t *kinds;
  uint32_t block[3];
  uint32_t grid[3];
  uint64_t firstBlock;
  uint64_t blockCount;
  char *message; /* Receives the terminated text of a failure. */
  uint64_t messageCapacity;
  const SeHostScheduler *scheduler; /* May be null. */
} SeHostCall;

/* A successful loadModule owns `context` and calls `destroy` when the module is unloaded. Several
 * threads may call `invoke` at once. It provides the blocks' shared memory itself. */
typedef struct SeHostFunction {
  uint64_t size;
  SeStatus (*invoke)(void *context, const SeHostCall *call);
  void *context;
  void (*destroy)(void *context);
} SeHostFunction;

/* ---- The required table ---- */

enum { SE_EVENT_TIMED = 1 << 0 };

/* A stream runs its work in order. A function that queues work returns without waiting for it,
 * but may wait for room in a full queue. Queued work makes progress with no further call.
 *
 * If work fails after its call returned, the stream keeps that error until resetStream and skips
 * what follows. Its events still complete, with that error, and a stream that waits for one of
 * them fails too. A function that reports such an error does so only when the work that it asks
 * about no longer touches memory.
 */
typedef struct SeDeviceTable {
  uint64_t size;
  SeStatus (*getInfo)(SeDevice *device, SeDeviceInfo *info);

  /* At least one byte, aligned to 256, usable at once on every stream. */
  SeStatus (*allocate)(SeDevice *device, uint64_t bytes, SeMemory **memory);
  void (*free)(SeDevice *device, SeMemory *memory);

  SeStatus (*createStream)(SeDevice *device, uint32_t priority, SeStream **stream);
  void (*destroyStream)(SeDevice *device, SeStream *stream);
  /* Waits for the work queued before this call. */
  SeStatus (*blockHostUntilDone)(SeDevice *device, SeStream *stream);

  /* Copies are never empty and never overlap. Host memory is borrowed until the copy completes. A
   * device with SE_CAN_ALLOCATE_PINNED may wait in these when the host memory is not pinned. */
  SeStatus (*copyH2D)(SeDevice *device, SeStream *stream, const void *source, SeMemory *destination,
                      uint64_t destinationOffset, uint64_t bytes);
  SeStatus (*copyD2H)(SeDevice *device, SeStream *stream, SeMemory *source, uint64_t sourceOffset,
                      void *destination, uint64_t bytes);
  SeStatus (*copyD2D)(SeDevice *device, SeStream *stream, SeMemory *source, uint64_t sourceOffset,
                      SeMemory *destination, uint64_t destinationOffset, uint64_t bytes);

  /* An event may be recorded again, on any stream, or destroyed while an earlier record and waits
   * for it are still queued. A wait binds to the latest record at the time of the call. The core
   * waits for and queries only events that it has recorded, and never during their recordEvent. */
  SeStatus (*createEvent)(SeDevice *device, uint32_t flags, SeEvent **event);
  void (*destroyEvent)(SeDevice *device, SeEvent *event);
  SeStatus (*recordEvent)(SeDevice *device, SeStream *stream, SeEvent *event);
  SeStatus (*waitEvent)(SeDevice *device, SeStream *stream, SeEvent *event);
  SeStatus (*queryEvent)(SeDevice *device, SeEvent *event, uint32_t *done);

  /* Later work on the stream, and on no other, waits until releaseHold, which also frees `hold`. */
  SeStatus (*holdStream)(SeDevice *device, SeStream *stream, SeHold **hold);
  void (*releaseHold)(SeDevice *device, SeHold *hold);

  /* A zero byte follows `code`. SE_UNSUPPORTED makes the core try the kernel's next image. */
  SeStatus (*loadModule)(SeDevice *device, const char *format, const void *code, uint64_t bytes,
                         SeModule **module);
  void (*unloadModule)(SeDevice *device, SeModule *module);
  /* The module owns the kernel. The core asks once for each name, one call at a time. */
  SeStatus (*getKernel)(SeDevice *device, SeModule *module, const char *name, SeKernel **kernel,
                        SeKernelInfo *info);
  /* One kernel may be launched on several streams at once. */
  SeStatus (*launch)(SeDevice *device, SeStream *stream, const SeLaunch *launch);
} SeDeviceTable;

/* ---- Optional tables. A table, or any function in one, may be null. ---- */

enum { SE_COPY_H2D = 0, SE_COPY_D2H = 1, SE_COPY_D2D = 2 };

/* `slices` planes of `rows` rows. Each side is an SeMemory * or a host pointer, as `direction`
 * says. All is in bytes; a slice pitch is a multiple of its row pitch and covers the rows. */
typedef struct SeCopy {
  uint32_t size;
  uint32_t direction; /* SE_COPY_... */
  void *source;
  uint64_t sourceOffset;
  uint64_t sourceRowPitch;
  uint64_t sourceSlicePitch;
  void *destination;
  uint64_t destinationOffset;
  uint64_t destinationRowPitch;
  uint64_t destinationSlicePitch;
  uint64_t rowBytes;
  uint64_t rows;
  uint64_t slices;
} SeCopy;

/* patternBytes is among the device's fillPatternSizes, and divides `offset` and `bytes`. */
typedef struct SeFill {
  uint32_t size;
  uint32_t patternBytes;
  const void *pattern;
  SeMemory *memory;
  uint64_t offset;
  uint64_t bytes;
} SeFill;

typedef struct SeMemoryTable {
  uint64_t size;
  SeStatus (*getFreeMemory)(SeDevice *device, uint64_t *bytes);
  /* SE_CAN_GIVE_ADDRESSES. From now until it is freed, any kernel may reach the memory. */
  SeStatus (*getAddress)(SeDevice *device, SeMemory *memory, uint64_t *address);
  /* SE_CAN_ALLOCATE_PINNED. Aligned to 256 bytes. */
  SeStatus (*allocatePinned)(SeDevice *device, uint64_t bytes, void **pointer);
  void (*freePinned)(SeDevice *device, void *pointer);
  /* SE_CAN_REGISTER_PINNED. Ranges never overlap. After SE_UNSUPPORTED the core uses the range
   * as it is, unpinned. */
  SeStatus (*registerPinned)(SeDevice *device, void *pointer, uint64_t bytes);
  void (*unregisterPinned)(SeDevice *device, void *pointer);
  SeStatus (*fill)(SeDevice *device, SeStream *stream, const SeFill *fill);
  /* SE_CAN_COPY_PITCHED. After SE_UNSUPPORTED the core copies row by row. */
  SeStatus (*copyPitched)(SeDevice *device, SeStream *stream, const SeCopy *copy);
} SeMemoryTable;

/* When a stream may hold launches back, to give the driver many at once. */
enum {
  SE_BATCHING_AUTO = 1, /* While the program shows no sign of calling the vendor's API itself. */
  SE_BATCHING_ON = 2    /* Whatever the program does, unless other code can queue on the stream. */
};

typedef struct SeStreamTable {
  uint64_t size;
  /* Forgets the error of a stream that has drained. */
  SeStatus (*resetStream)(SeDevice *device, SeStream *stream);
  /* After SE_UNSUPPORTED the core polls queryEvent. */
  SeStatus (*blockOnEvent)(SeDevice *device, SeEvent *event);
  /* SE_CAN_TIME_EVENTS. Both events are timed and complete. The result may be negative. */
  SeStatus (*getElapsed)(SeDevice *device, SeEvent *start, SeEvent *end, int64_t *nanoseconds);
  /* The device's last hold has been released. From a holdStream until this call, a wait
   * inside the plugin could be a wait for the host. It must not block. */
  void (*endHolds)(SeDevice *device);
  /* The stream whose host function the calling thread is running, or null. It must be quick. With
   * it, the core refuses a wait that such a kernel could never return from. */
  SeStream *(*getRunningStream)(SeDevice *device);
  /* `mode` is SE_BATCHING_... Called at most once, before any work is queued. A stream that it is
   * not called for holds nothing back. */
  SeStatus (*setBatching)(SeDevice *device, SeStream *stream, uint32_t mode);
  /* Gives the driver the work queued before this call, and does not wait for it. It fails if the
   * driver has refused any of that work. */
  SeStatus (*flushStream)(SeDevice *device, SeStream *stream);
} SeStreamTable;

enum {
  SE_TYPE_UNKNOWN = 0,
  SE_TYPE_VOID = 1,
  SE_TYPE_INTEGER = 2, /* Also bool, characters and enums. */
  SE_TYPE_FLOAT = 3,
  SE_TYPE_STRUCT = 4, /* Also unions, arrays and vector types. */
  SE_TYPE_POINTER = 5,
  SE_TYPE_FUNCTION = 6 /* A function value. */
};

/* For a binary that shows only a parameter's size. */
enum { SE_ARGUMENT_UNKNOWN = 255 };

/* What the device code declares that it does with a memory parameter. */
enum { SE_ACCESS_UNKNOWN = 0, SE_ACCESS_READ_ONLY = 1, SE_ACCESS_WRITABLE = 2 };

/* A parameter as the device code declares it. For memory and shared memory the type is that of an
 * element. Leave zero or null whatever the code does not reveal. */
typedef struct SeParameter {
  uint32_t size;
  uint16_t kind;      /* SE_ARGUMENT_... */
  uint16_t typeClass; /* SE_TYPE_... */
  uint64_t typeBytes;
  /* Without qualifiers, in a spelling that `measure` accepts. Lives as long as the module. */
  const char *typeName;
  uint64_t access; /* SE_ACCESS_..., for SE_ARGUMENT_MEMORY. */
} SeParameter;

typedef struct SeModuleTable {
  uint64_t size;
  SeStatus (*getParameter)(SeDevice *device, SeKernel *kernel, uint32_t index,
                           SeParameter *parameter);
  /* SE_CAN_GIVE_OCCUPANCY. How many such blocks one compute unit runs at once. */
  SeStatus (*getOccupancy)(SeDevice *device, SeKernel *kernel, uint32_t threadsPerBlock,
                           uint64_t sharedBytes, uint32_t *blocks);
  /* SE_CAN_GIVE_GLOBALS. The module owns the memory, which may have any alignment. */
  SeStatus (*getGlobal)(SeDevice *device, SeModule *module, const char *name, SeMemory **memory,
                        uint64_t *bytes);
  /* SE_CAN_GIVE_FUNCTIONS. `value` is what device code calls through, and is never zero. */
  SeStatus (*getFunction)(SeDevice *device, SeModule *module, const char *name, uint64_t *value,
                          uint32_t *parameterCount);
  /* Index 0 is the result, and the parameters follow. */
  SeStatus (*getFunctionParameter)(SeDevice *device, SeModule *module, const char *name,
                                   uint32_t index, SeParameter *parameter);
} SeModuleTable;

enum { SE_COMPILE_OBJECT = 1 << 0 /* For `link`, instead of loadModule. */ };

/* In the language "llvm-bitcode", `text` is a packed kit::CodeBundle. Otherwise it is UTF-8,
 * terminated, and whole: definitions, declarations and the user's includes are in it, with #line
 * directives. An #include that remains is for the compiler's own headers. Each list ends with a
 * null. */
typedef struct SeSource {
  uint32_t size;
  uint32_t flags;       /* SE_COMPILE_... */
  const char *language; /* One of the device's formats: "cuda-c++", "opencl-c", ... */
  const char *name;     /* The user's file name. */
  const char *text;
  uint64_t textBytes;
  const char *const *options;
  const char *const *kernels;   /* Template instances. Other kernels need no listing. */
  const char *const *globals;   /* Variables whose names need C++ to resolve. */
  const char *const *functions; /* For getFunction. */
} SeSource;

/* Receives a compiler's product, and copies it. The core caches it across processes, and later
 * hands it to loadModule or `link`, so it must hold all that the module table reports. */
typedef struct SeCodeSink {
  uint64_t size;
  void *context;
  void (*write)(void *context, const char *format, const void *code, uint64_t bytes);
} SeCodeSink;

/* SE_CAN_COMPILE. SE_COMPILE_FAILED has the compiler's log as its message. */
typedef struct SeCompilerTable {
  uint64_t size;
  /* Text that changes whenever the same source could give other code: the compiler, its headers,
   * the target and the plugin's own preludes. It is asked for on a cache hit too, so it must be
   * quick. It lives until this thread's next call. */
  SeStatus (*getIdentity)(SeDevice *device, const char *language, const char **identity);
  SeStatus (*compile)(SeDevice *device, const SeSource *source, const SeCodeSink *sink);
  /* Asks the compiler for the offset and size of fields[i], a path such as "a.b", in types[i]. An
   * empty path means the whole type. SE_COMPILE_FAILED if one of them does not exist. */
  SeStatus (*measure)(SeDevice *device, const SeSource *source, uint32_t count,
                      const char *const *types, const char *const *fields, uint64_t *offsets,
                      uint64_t *sizes);
  /* SE_CAN_LINK. The objects are products of `compile` with SE_COMPILE_OBJECT. */
  SeStatus (*link)(SeDevice *device, uint32_t count, const void *const *objects,
                   const uint64_t *objectBytes, const SeCodeSink *sink);
} SeCompilerTable;

/* Exactly one of launch, copy and fill is set. Host memory is pinned where the device pins. */
typedef struct SeGraphNode {
  uint32_t size;
  uint32_t dependencyCount;
  const uint32_t *dependencies; /* Earlier nodes, by index. */
  const SeLaunch *launch;
  const SeCopy *copy;
  const SeFill *fill;
} SeGraphNode;

/* SE_CAN_BUILD_GRAPHS. The core makes one call on a graph at a time, but launches of one graph may
 * be queued on several streams. If createGraph gives SE_UNSUPPORTED, the core replays the nodes. */
typedef struct SeGraphTable {
  uint64_t size;
  SeStatus (*createGraph)(SeDevice *device, uint32_t count, const SeGraphNode *const *nodes,
                          SeGraph **graph);
  void (*destroyGraph)(SeDevice *device, SeGraph *graph);
  /* The same nodes with new arguments, for later launches only. After any failure the core builds
   * a new graph, and launches this one no more. */
  SeStatus (*updateGraph)(SeDevice *device, SeGraph *graph, uint32_t count,
                          const SeGraphNode *const *nodes);
  SeStatus (*launchGraph)(SeDevice *device, SeStream *stream, SeGraph *graph);
} SeGraphTable;

/* `type` is the vendor's own name for a handle ("CUstream", "cl_mem", ...), or "address" for a
 * device address. A plugin answers SE_UNSUPPORTED to one that it does not know. */
typedef struct SeInteropTable {
  uint64_t size;
  /* `object` is the SeStream, SeEvent or SeMemory that `type` calls for, or else null. */
  SeStatus (*getNative)(SeDevice *device, const char *type, void *object, void **native);
  /* Gives an SeStream or SeMemory over a handle that someone else owns, after checking that it is
   * this device's and, for memory, has `bytes`. destroyStream and unwrapMemory leave it alive. */
  SeStatus (*wrapNative)(SeDevice *device, const char *type, void *native, uint64_t bytes,
                         void **object);
  void (*unwrapMemory)(SeDevice *device, SeMemory *memory);
  /* A named range on the calling thread, for the vendor's profiler. */
  void (*pushRange)(SeDevice *device, const char *name);
  void (*popRange)(SeDevice *device);
} SeInteropTable;

/* ---- The entry point ---- */

typedef struct SePlugin {
  uint32_t size;
  uint32_t abiMajor;
  const char *name; /* Lower-case letters, digits, '_' and '-'. */
  /* The calling thread's last failure. It lives until that thread's next call. */
  const char *(*getErrorMessage)(void);
  /* Called once, first. SE_UNAVAILABLE, with the reason, if there is no driver or no device. */
  SeStatus (*initialize)(uint32_t *deviceCount);
  /* Not called again for an index once it has succeeded. */
  SeStatus (*openDevice)(uint32_t index, SeDevice **device);
  const SeDeviceTable *device;
  const SeMemoryTable *memory;
  const SeStreamTable *stream;
  const SeModuleTable *module;
  const SeCompilerTable *compiler;
  const SeGraphTable *graph;
  const SeInteropTable *interop;
} SePlugin;

/* The one symbol that a plugin exports. It must not start the driver. */
__attribute__((visibility("default"))) const SePlugin *seGetPlugin(void);

/* What to put in each struct's `size`. A struct has no padding at its end, so that a field added
 * later lies past every earlier size. */
#ifdef __cplusplus
#define SE_ABI_ASSERT static_assert
#else
#define SE_ABI_ASSERT _Static_assert
#endif
#define SE_ABI_SIZE(constant, type, last)                                                          \
  enum { constant = SE_SIZE_THROUGH(type, last) };                                                 \
  SE_ABI_ASSERT(constant == sizeof(type), #type " must end with " #last)
/* NOLINTBEGIN(bugprone-sizeof-expression): some last fields are pointers to structs. */
SE_ABI_SIZE(SE_DEVICE_INFO_SIZE, SeDeviceInfo, maxStreamPriority);
SE_ABI_SIZE(SE_KERNEL_INFO_SIZE, SeKernelInfo, parameterCount);
SE_ABI_SIZE(SE_LAUNCH_SIZE, SeLaunch, lengths);
SE_ABI_SIZE(SE_HOST_CALL_SIZE, SeHostCall, scheduler);
SE_ABI_SIZE(SE_HOST_FUNCTION_SIZE, SeHostFunction, destroy);
SE_ABI_SIZE(SE_DEVICE_TABLE_SIZE, SeDeviceTable, launch);
SE_ABI_SIZE(SE_COPY_SIZE, SeCopy, slices);
SE_ABI_SIZE(SE_FILL_SIZE, SeFill, bytes);
SE_ABI_SIZE(SE_MEMORY_TABLE_SIZE, SeMemoryTable, copyPitched);
SE_ABI_SIZE(SE_STREAM_TABLE_SIZE, SeStreamTable, flushStream);
SE_ABI_SIZE(SE_PARAMETER_SIZE, SeParameter, access);
SE_ABI_SIZE(SE_MODULE_TABLE_SIZE, SeModuleTable, getFunctionParameter);
SE_ABI_SIZE(SE_SOURCE_SIZE, SeSource, functions);
SE_ABI_SIZE(SE_CODE_SINK_SIZE, SeCodeSink, write);
SE_ABI_SIZE(SE_COMPILER_TABLE_SIZE, SeCompilerTable, link);
SE_ABI_SIZE(SE_GRAPH_NODE_SIZE, SeGraphNode, fill);
SE_ABI_SIZE(SE_GRAPH_TABLE_SIZE, SeGraphTable, launchGraph);
SE_ABI_SIZE(SE_INTEROP_TABLE_SIZE, SeInteropTable, popRange);
SE_ABI_SIZE(SE_PLUGIN_SIZE, SePlugin, interop);
/* NOLINTEND(bugprone-sizeof-expression) */
#undef SE_ABI_SIZE
#undef SE_ABI_ASSERT

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
