// What all array kernels share, in the common part of CUDA C++ and OpenCL C. Generated macros say
// what a kernel computes:
//   SE_FOR_ARRAYS(X)          X(type, slot) for each array operand
//   SE_INVARIANTS             declares the values that are the same for all elements
//   SE_COMPUTE(result, READ)  computes one element, with READ(slot) for an operand's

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
#define SE_Min(T, U, a, b) (a < b || a != a ? a : b)
#define SE_Max(T, U, a, b) (a > b || a != a ? a : b)
#define SE_Select(T, U, condition, a, b) (condition ? a : b)
#define SE_COMBINE(a, b) SE_COMBINER(SE_RESULT, SE_WRAPPING, a, b)

#define SE_PASTE_EXPANDED(a, b) a##b
#define SE_PASTE(a, b) SE_PASTE_EXPANDED(a, b)
#define SE_ADDRESS(T, slot) ((SE_DEVICE T *)(memory##slot + arguments.offsets[slot]))
#define SE_WHOLE_AT(T, address) (*(SE_DEVICE SE_PASTE(T, _whole) *)(address))

// The X and READ of the generated macros. They use the element index `i`, and `lane` in a pack.
#define SE_DECLARE_ARRAY(T, slot) SE_DEVICE const T *const array##slot = SE_ADDRESS(T, slot);
#define SE_OR_MISALIGNMENT(T, slot) | (size_t)array##slot % sizeof(T##_pack)
#define SE_LOAD_PACK(T, slot)                                                                      \
  T##_pack pack##slot;                                                                             \
  SE_WHOLE(pack##slot) = SE_WHOLE_AT(T, array##slot + i);
#define SE_READ_LANE(slot) pack##slot.lanes[lane]
#define SE_READ_ELEMENT(slot) array##slot[i]

// Starts a kernel, and touches no memory. The block takes the elements from `begin` to `end`.
#define SE_BEGIN()                                                                                 \
  SE_RELEASE_LATER_WORK();                                                                         \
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
