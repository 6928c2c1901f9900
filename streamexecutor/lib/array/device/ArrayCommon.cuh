// What all array kernels share, in the common part of CUDA C++ and OpenCL C. Generated macros say
// what a kernel computes:
//   SE_FOR_ARRAYS(X)          X(type, slot) for each array operand
//   SE_INVARIANTS             declares the values that are the same for all elements
//   SE_COMPUTE(result, READ)  computes one element, with READ(slot) for an operand's
//   SE_DRAWS                  draws the random operands of a run, as in ArrayDraws.cuh

typedef struct {
  u64 count;
  u64 span; // The elements for each block.
  u64 offsets[SE_SLOTS];
  u64 constants[SE_SLOTS];
} ArrayArguments;

// The twins of the C++ operations. T is the operands' type, and U the one in which it wraps around.
#define SE_Add(T, U, a, b) (T)((U)(a) + (U)(b))
#define SE_Subtract(T, U, a, b) (T)((U)(a) - (U)(b))
#define SE_Multiply(T, U, a, b) (T)((U)(a) * (U)(b))
#define SE_Negate(T, U, a) (T)(-(U)(a))
#define SE_IS_MINUS_ONE(T, a) ((T)-1 < (T)1 && a == (T)-1)
#define SE_Divide(T, U, a, b) (b == 0 ? 0 : SE_IS_MINUS_ONE(T, b) ? SE_Negate(T, U, a) : a / b)
#define SE_DivideFloat(T, U, a, b) (a / b)
#define SE_Remainder(T, U, a, b) (b == 0 || SE_IS_MINUS_ONE(T, b) ? 0 : a % b)
#define SE_ShiftLeft(T, U, a, b) (T)((U)a << (b & (sizeof(T) * 8 - 1)))
#define SE_ShiftRight(T, U, a, b) (a >> (b & (sizeof(T) * 8 - 1)))
#define SE_BitAnd(T, U, a, b) (a & b)
#define SE_BitOr(T, U, a, b) (a | b)
#define SE_BitXor(T, U, a, b) (a ^ b)
#define SE_Complement(T, U, a) (~a)
#define SE_Equal(T, U, a, b) (a == b)
#define SE_NotEqual(T, U, a, b) (a != b)
#define SE_Less(T, U, a, b) (a < b)
#define SE_LessEqual(T, U, a, b) (a <= b)
#define SE_Greater(T, U, a, b) (a > b)
#define SE_GreaterEqual(T, U, a, b) (a >= b)
#define SE_And(T, U, a, b) (a && b)
#define SE_Or(T, U, a, b) (a || b)
#define SE_Not(T, U, a) (!a)
#define SE_AbsFloat(T, U, a) fabs(a)
#define SE_IsNan(T, U, a) (a != a)
#define SE_IsFinite(T, U, a) (a - a == 0)
#define SE_Second(T, U, a, b) (b)
#define SE_Min(T, U, a, b) (a < b || a != a ? a : b)
#define SE_Max(T, U, a, b) (a > b || a != a ? a : b)
#define SE_Select(T, U, condition, a, b) (condition ? a : b)
#define SE_COMBINE(a, b) SE_COMBINER(SE_RESULT, SE_WRAPPING, a, b)

#define SE_PASTE_EXPANDED(a, b) a##b
#define SE_PASTE(a, b) SE_PASTE_EXPANDED(a, b)
#define SE_ADDRESS(T, slot) ((SE_DEVICE T *)(memory##slot + arguments.offsets[slot]))
#define SE_WHOLE_AT(T, address) (*(SE_DEVICE SE_PASTE(T, _whole) *)(address))

#define SE_UNROLL _Pragma("unroll")

// A run is SE_COLUMNS neighbouring elements, which one thread takes together, from the element
// `run` on. That needs SE_MISALIGNMENT to be zero.
//
// The X and READ of the generated macros use the element index `i`, and in a run its `lane`.
#define SE_DECLARE_ARRAY(T, slot) SE_DEVICE const T *const array##slot = SE_ADDRESS(T, slot);
#define SE_OR_MISALIGNMENT(T, slot) | (size_t)array##slot % sizeof(T##_pack)
#define SE_LOAD_PACK(T, slot)                                                                      \
  T##_pack pack##slot;                                                                             \
  SE_WHOLE(pack##slot) = SE_WHOLE_AT(T, array##slot + run);
#define SE_READ_ELEMENT(slot) array##slot[i]
#if SE_THREADS > 1
#define SE_COLUMNS SE_LANES
#define SE_MISALIGNMENT (SE_DRAW_MISALIGNMENT SE_FOR_ARRAYS(SE_OR_MISALIGNMENT))
#define SE_LOAD_RUN SE_FOR_ARRAYS(SE_LOAD_PACK) SE_DRAWS
#define SE_READ_LANE(slot) pack##slot.lanes[lane]
#define SE_UNROLL_LANES SE_UNROLL
#else
#define SE_COLUMNS 32
#define SE_MISALIGNMENT (SE_DRAW_MISALIGNMENT)
#define SE_LOAD_RUN SE_DRAWS
#define SE_READ_LANE(slot) array##slot[i]
#define SE_UNROLL_LANES
#endif

#define SE_FOR_LANES(VISIT)                                                                        \
  SE_UNROLL_LANES                                                                                  \
  for (int lane = 0; lane < SE_COLUMNS; ++lane) {                                                  \
    const u64 i = run + lane;                                                                      \
    VISIT(SE_READ_LANE)                                                                            \
  }

// Takes a thread through its share of the block's elements, in rising order: the statements
// VISIT_RUN for each whole run, and VISIT(READ) for each other element.
#define SE_WALK(VISIT_RUN, VISIT)                                                                  \
  u64 row = begin;                                                                                 \
  if (SE_MISALIGNMENT == 0) {                                                                      \
    for (; end - row >= SE_THREADS * SE_COLUMNS; row += SE_THREADS * SE_COLUMNS) {                 \
      const u64 run = row + SE_THREAD * SE_COLUMNS;                                                \
      SE_LOAD_RUN                                                                                  \
      VISIT_RUN                                                                                    \
    }                                                                                              \
  }                                                                                                \
  for (u64 i = row + SE_THREAD; i < end; i += SE_THREADS)                                          \
  VISIT(SE_READ_ELEMENT)

// Starts a kernel, and touches no memory. The block takes the elements from `begin` to `end`.
// Each thread that computes elements ends with SE_LEAVE().
#define SE_BEGIN()                                                                                 \
  SE_RELEASE_LATER_WORK();                                                                         \
  SE_START_CHECKS();                                                                               \
  SE_DEVICE SE_RESULT *const output = SE_ADDRESS(SE_RESULT, 0);                                    \
  SE_FOR_ARRAYS(SE_DECLARE_ARRAY)                                                                  \
  const u64 begin = SE_BLOCK * arguments.span;                                                     \
  const u64 end =                                                                                  \
      arguments.count - begin < arguments.span ? arguments.count : begin + arguments.span

// Must come before the first use of memory, in every thread. What is ahead of it overlaps the
// kernel before this one.
#define SE_ENTER()                                                                                 \
  SE_AWAIT_EARLIER_WORK();                                                                         \
  SE_INVARIANTS
