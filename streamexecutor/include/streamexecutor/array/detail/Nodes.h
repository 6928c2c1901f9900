/// \file
/// An expression's tree, as a type. `info` describes it to the code generator, and an object of the
/// type, made from a chunk's operands, computes elements in C++.
#pragma once

#include <streamexecutor/array/detail/ArrayProgram.h>
#include <streamexecutor/array/detail/Operations.h>

#include <cstring>

namespace streamexecutor::detail::node {

/// The operands that no leaf has taken yet.
struct Cursor {
  void *const *array;
  const std::uint64_t *constant;
  std::size_t begin; ///< The chunk's first element.
  void *badIndex;    ///< The stream's, if the tree checks indices.
};

/// How many operands a tree takes.
struct Counts {
  std::uint32_t arrays = 0;
  std::uint32_t constants = 0;
  std::uint32_t broadcasts = 0; ///< A bit for each array.
  bool hasElements = false;     ///< Whether it has a size, and is not one value.
  bool checksIndices = false;

  constexpr Counts operator+(const Counts &right) const {
    return {arrays + right.arrays, constants + right.constants,
            broadcasts | right.broadcasts << arrays % 32, hasElements || right.hasElements,
            checksIndices || right.checksIndices};
  }
};

template <typename T> struct Element {
  using Type = T;
  static constexpr Counts counts{1, 0, 0, true};
  static constexpr NodeInfo info{NodeInfo::Kind::Element, numberType<T>};

  explicit Element(Cursor &cursor) : elements(static_cast<const T *>(*cursor.array++)) {}
  [[gnu::always_inline]] T operator[](std::size_t i) const { return elements[i]; }
  const T *elements;
};

template <typename T> struct Broadcast {
  using Type = T;
  static constexpr Counts counts{1, 0, 1};
  static constexpr NodeInfo info{NodeInfo::Kind::Broadcast, numberType<T>};

  explicit Broadcast(Cursor &cursor) : value(*static_cast<const T *>(*cursor.array++)) {}
  [[gnu::always_inline]] T operator[](std::size_t) const { return value; }
  T value;
};

template <typename T> struct Constant {
  using Type = T;
  static constexpr Counts counts{0, 1};
  static constexpr NodeInfo info{NodeInfo::Kind::Constant, numberType<T>};

  explicit Constant(Cursor &cursor) { std::memcpy(&value, cursor.constant++, sizeof(T)); }
  [[gnu::always_inline]] T operator[](std::size_t) const { return value; }
  T value;
};

template <typename T, typename From> struct Conversion {
  using Type = T;
  static constexpr Counts counts = From::counts;
  static constexpr NodeInfo info{NodeInfo::Kind::Conversion, numberType<T>, nullptr, {&From::info}};

  explicit Conversion(Cursor &cursor) : from(cursor) {}
  [[gnu::always_inline]] T operator[](std::size_t i) const {
    return static_cast<T>(from[i]); // NOLINT(bugprone-signed-char-misuse): it is a number.
  }
  From from;
};

template <typename T, typename From>
using As = std::conditional_t<std::is_same_v<T, typename From::Type>, From, Conversion<T, From>>;

template <std::size_t position, typename Node> struct Child { Node node; };

template <typename Operation, typename Positions, typename... Nodes> struct Application;
template <typename Operation, std::size_t... I, typename... Nodes>
struct Application<Operation, std::index_sequence<I...>, Nodes...> : Child<I, Nodes>... {
  using Type = decltype(Operation::apply(typename Nodes::Type{}...));
  static constexpr Counts counts = (... + Nodes::counts);
  static constexpr NodeInfo info{std::is_base_of_v<operation::Real, Operation>
                                     ? NodeInfo::Kind::Function
                                     : NodeInfo::Kind::Operation,
                                 numberType<Type>,
                                 Operation::name,
                                 {&Nodes::info...}};

  explicit Application(Cursor &cursor) : Child<I, Nodes>{Nodes(cursor)}... {}
  [[gnu::always_inline]] Type operator[](std::size_t i) const {
    return Operation::apply(static_cast<const Child<I, Nodes> &>(*this).node[i]...);
  }
};

/// An operation on nodes that already have the types it takes.
template <typename Operation, typename... Nodes>
using Exact = Application<Operation, std::index_sequence_for<Nodes...>, Nodes...>;

/// An operation on nodes of any type, converted by its rule.
template <typename Operation, typename... Nodes> struct Promotion {
  using Operand = typename Operation::template Operand<Computed<typename Nodes::Type>...>;
  using Node = Exact<Operation, As<Operand, Nodes>...>;
};

} // namespace streamexecutor::detail::node
