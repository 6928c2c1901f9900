/// \file
/// What each operation does in C++, and the type that its operands are converted to first. `name`
/// is that of its twin in generated code. None of them can trap.
#pragma once

#include <limits>
#include <type_traits>
#include <utility>

namespace streamexecutor::detail::operation {

/// The type in which T's arithmetic wraps around.
template <typename T>
using Wrapping = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                             std::type_identity<T>>::type;

struct Arithmetic {
  template <typename... T> using Operand = decltype((+T{} + ...));
};
struct Bitwise {
  template <typename... T> using Operand = decltype((+T{} | ...));
};
struct Shift {
  template <typename... T> using Operand = decltype((... << T{}));
  template <typename T> static constexpr T mask = sizeof(T) * 8 - 1;
};
struct Logical {
  template <typename...> using Operand = bool;
};
struct Choice {
  template <typename... T> using Operand = std::common_type_t<T...>;
};
/// As in <cmath>: float only if every operand is.
struct Real {
  template <typename... T>
  using Operand = std::conditional_t<(std::is_same_v<T, float> && ...), float, double>;
};

#define SE_WRAPPING_OPERATION(Name, symbol)                                                        \
  struct Name : Arithmetic {                                                                       \
    static constexpr const char *name = #Name;                                                     \
    template <typename T> static T apply(T a, T b) {                                               \
      return static_cast<T>(static_cast<Wrapping<T>>(a) symbol static_cast<Wrapping<T>>(b));       \
    }                                                                                              \
  }
SE_WRAPPING_OPERATION(Add, +);
SE_WRAPPING_OPERATION(Subtract, -);
SE_WRAPPING_OPERATION(Multiply, *);
#undef SE_WRAPPING_OPERATION

#define SE_PLAIN_OPERATION(Name, Family, symbol)                                                   \
  struct Name : Family {                                                                           \
    static constexpr const char *name = #Name;                                                     \
    template <typename T> static auto apply(T a, T b) { return a symbol b; }                       \
  }
SE_PLAIN_OPERATION(Equal, Arithmetic, ==);
SE_PLAIN_OPERATION(NotEqual, Arithmetic, !=);
SE_PLAIN_OPERATION(Less, Arithmetic, <);
SE_PLAIN_OPERATION(LessEqual, Arithmetic, <=);
SE_PLAIN_OPERATION(Greater, Arithmetic, >);
SE_PLAIN_OPERATION(GreaterEqual, Arithmetic, >=);
SE_PLAIN_OPERATION(BitAnd, Bitwise, &);
SE_PLAIN_OPERATION(BitOr, Bitwise, |);
SE_PLAIN_OPERATION(BitXor, Bitwise, ^);
SE_PLAIN_OPERATION(And, Logical, &&);
SE_PLAIN_OPERATION(Or, Logical, ||);
#undef SE_PLAIN_OPERATION

struct Negate : Arithmetic {
  static constexpr const char *name = "Negate";
  template <typename T> static T apply(T a) { return static_cast<T>(-static_cast<Wrapping<T>>(a)); }
};

struct Complement : Bitwise {
  static constexpr const char *name = "Complement";
  template <typename T> static T apply(T a) { return ~a; }
};

struct Not : Logical {
  static constexpr const char *name = "Not";
  static bool apply(bool a) { return !a; }
};

struct Divide : Arithmetic {
  static constexpr const char *name = "Divide";
  template <typename T> static T apply(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      if (b == 0)
        return 0;
      if (std::is_signed_v<T> && b == static_cast<T>(-1))
        return Negate::apply(a);
    }
    return a / b;
  }
};

struct Remainder : Bitwise {
  static constexpr const char *name = "Remainder";
  template <typename T> static T apply(T a, T b) {
    return b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1)) ? 0 : a % b;
  }
};

struct ShiftLeft : Shift {
  static constexpr const char *name = "ShiftLeft";
  template <typename T> static T apply(T a, T b) { return a << (b & mask<T>); }
};

struct ShiftRight : Shift {
  static constexpr const char *name = "ShiftRight";
  template <typename T> static T apply(T a, T b) { return a >> (b & mask<T>); }
};

struct Abs : Arithmetic {
  static constexpr const char *name = "Abs";
  static float apply(float a) { return __builtin_fabsf(a); }
  static double apply(double a) { return __builtin_fabs(a); }
  template <typename T> static T apply(T a) { return a > 0 ? a : Negate::apply(a); }
};

struct IsNan : Arithmetic {
  static constexpr const char *name = "IsNan";
  template <typename T> static bool apply([[maybe_unused]] T a) {
    if constexpr (std::is_floating_point_v<T>)
      return __builtin_isnan(a);
    else
      return false;
  }
};

struct IsFinite : Arithmetic {
  static constexpr const char *name = "IsFinite";
  template <typename T> static bool apply([[maybe_unused]] T a) {
    if constexpr (std::is_floating_point_v<T>)
      return __builtin_isfinite(a);
    else
      return true;
  }
};

struct Rsqrt : Real {
  static constexpr const char *name = "rsqrt";
  static float apply(float a) { return 1 / __builtin_sqrtf(a); }
  static double apply(double a) { return 1 / __builtin_sqrt(a); }
};

/// The first operand only gives the size.
struct Second {
  static constexpr const char *name = "Second";
  template <typename A, typename B> static B apply(A, B b) { return b; }
};

struct Min : Choice {
  static constexpr const char *name = "Min";
  template <typename T> static T apply(T a, T b) { return a < b || IsNan::apply(a) ? a : b; }
};

struct Max : Choice {
  static constexpr const char *name = "Max";
  template <typename T> static T apply(T a, T b) { return a > b || IsNan::apply(a) ? a : b; }
};

struct Select : Choice {
  static constexpr const char *name = "Select";
  template <typename T> static T apply(bool condition, T a, T b) { return condition ? a : b; }
};

/// The value that a reduction starts from.
template <typename Combine, typename T> constexpr T getNeutral() {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_same_v<Combine, Add>)
    return 0;
  else if constexpr (Limits::has_infinity)
    return std::is_same_v<Combine, Min> ? Limits::infinity() : -Limits::infinity();
  else
    return std::is_same_v<Combine, Min> ? Limits::max() : Limits::min();
}

} // namespace streamexecutor::detail::operation
