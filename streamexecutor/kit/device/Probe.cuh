// Makes a C++ compiler report types. Each fact is the template arguments of a variable, so it ends
// up in a symbol's name, which reads the same in PTX, a cubin, an object file and a shared object.
// This needs C++14 but no standard library. The numbers are the plugin ABI's SE_ARGUMENT_,
// SE_TYPE_ and SE_ACCESS_ values.

#ifdef __CUDACC_RTC__
#define __SE_PROBE_DATA __device__ __attribute__((used))
#define __SE_OFFSET(type, field) ((unsigned long)__INTADDR__(&((type *)0)->field))
#else
#define __SE_PROBE_DATA __attribute__((used, visibility("default")))
#define __SE_OFFSET(type, field) __builtin_offsetof(type, field)
#endif

// A platform defines these first if it needs more than the signature.
#ifndef __SE_KERNEL_HOOK
#define __SE_KERNEL_HOOK(symbol, ...)
#endif
#ifndef __SE_FUNCTION_HOOK
#define __SE_FUNCTION_HOOK(symbol, ...)
#endif
#ifndef __SE_GLOBAL_HOOK
#define __SE_GLOBAL_HOOK(symbol, ...)
#endif

namespace __se_probe {

typedef unsigned long __number;

template <__number __probe, __number __index, __number __kind, __number __class, __number __bytes,
          __number __access, class __T>
__SE_PROBE_DATA char __fact = 1;

template <class __T, class = void> struct __SizeOf { static const __number __value = 0; };
template <class __T> struct __SizeOf<__T, decltype(void(sizeof(__T)))> {
  static const __number __value = sizeof(__T);
};

template <class __T, __number __c, __number __b = __SizeOf<__T>::__value> struct __Described {
  typedef __T __Type;
  static const __number __class = __c, __bytes = __b;
};
template <class __T>
struct __Value : __Described<__T, __is_class(__T) || __is_union(__T) ? 4 : 2> {};
template <class __T> struct __Value<const __T> : __Value<__T> {};
template <class __T> struct __Value<volatile __T> : __Value<__T> {};
template <class __T> struct __Value<const volatile __T> : __Value<__T> {};
template <> struct __Value<void> : __Described<void, 1, 0> {};
template <> struct __Value<float> : __Described<float, 3> {};
template <> struct __Value<double> : __Described<double, 3> {};
template <class __T> struct __Value<__T *> : __Described<__T *, 5> {};
template <class __T> struct __Value<__T *__restrict__> : __Value<__T *> {};
template <class __R, class... __P>
struct __Value<__R (*)(__P...)> : __Described<__R (*)(__P...), 6> {};

template <class __T> struct __Element : __Value<__T> {};
template <class __T, __number __n> struct __Element<__T[__n]> : __Described<__T[__n], 4> {};

template <class __T> struct __Access { static const __number __value = 2; };
template <class __T> struct __Access<const __T> { static const __number __value = 1; };

template <class __T> struct __Parameter : __Value<__T> {
  static const __number __kind = 0, __access = 0;
};
template <class __T> struct __Parameter<__T *> : __Element<__T> {
  static const __number __kind = 1, __access = __Access<__T>::__value;
};
template <class __T> struct __Parameter<__T *__restrict__> : __Parameter<__T *> {};
template <class __T> struct __Parameter<__T &> : __Parameter<__T *> {};
template <class __R, class... __P> struct __Parameter<__R (*)(__P...)> : __Value<__R (*)(__P...)> {
  static const __number __kind = 0, __access = 0;
};

// The addresses of a signature's facts. Storing them is what makes the compiler emit the facts.
template <__number __probe, __number __index, class... __P> struct __Facts {};
template <__number __probe, __number __index, class __T, class... __Rest>
struct __Facts<__probe, __index, __T, __Rest...> {
  typedef __Parameter<__T> __D;
  const char *__first = &__fact<__probe, __index, __D::__kind, __D::__class, __D::__bytes,
                                __D::__access, typename __D::__Type>;
  __Facts<__probe, __index + 1, __Rest...> __rest = {};
};

template <__number __probe, class __Pointer> struct __Signature;
template <__number __probe, class __R, class... __P> struct __Signature<__probe, __R (*)(__P...)> {
  typedef __Facts<__probe, 0, __R, __P...> __Type;
};
#ifdef __cpp_noexcept_function_type
template <__number __probe, class __R, class... __P>
struct __Signature<__probe, __R (*)(__P...) noexcept> : __Signature<__probe, __R (*)(__P...)> {};
#endif

template <class __Function> using __Pointer = __Function *;

// Picks a kernel from among functions of its name that return something.
template <class... __P> __device__ auto __pick(void (*__kernel)(__P...)) -> decltype(__kernel);

} // namespace __se_probe

#define __SE_PROBE(probe, symbol, ...)                                                             \
  typedef __VA_ARGS__ symbol##_type;                                                               \
  __SE_PROBE_DATA ::__se_probe::__Signature<probe, symbol##_type>::__Type symbol##_facts = {};

#define __SE_MEASURE(query, offset, ...)                                                           \
  __SE_PROBE_DATA const char *__se_measured_##query =                                              \
      &::__se_probe::__fact<query, offset, 0, 0, sizeof(__VA_ARGS__), 0, void>;
