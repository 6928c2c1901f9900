/// \file
/// The nodes that only the algorithms make: positions, random numbers, and access by index.
#pragma once

#include <streamexecutor/array/detail/Nodes.h>
#include <streamexecutor/detail/BadIndex.h>

namespace streamexecutor::detail {

/// Fills in `record`, unless an earlier bad index has.
[[gnu::cold]] SE_API void reportBadIndex(void *record, IndexUse use, bool isSigned,
                                         std::uint64_t position, std::uint64_t index,
                                         std::uint64_t size) noexcept;

namespace node {

/// The element's position. Its array operand comes from makeShape.
struct Position {
  using Type = std::int64_t;
  static constexpr Counts counts{1, 0, 0, true};
  static constexpr NodeInfo info{NodeInfo::Kind::Position, numberType<Type>};

  explicit Position(Cursor &cursor) { ++cursor.array; }
  [[gnu::always_inline]] Type operator[](std::size_t i) const { return static_cast<Type>(i); }
};

/// A Uniform or Normal number. It takes an array from makeShape, the seed, and the first element's
/// place in the seed's sequence. On the host, the library has drawn the chunk's numbers already.
template <NodeInfo::Kind kind, typename T> struct Draw {
  using Type = T;
  static constexpr Counts counts{1, 2, 0, true};
  static constexpr NodeInfo info{kind, numberType<T>};

  explicit Draw(Cursor &cursor)
      : drawn(static_cast<const T *>(*cursor.array++)), begin(cursor.begin) {
    cursor.constant += 2;
  }
  [[gnu::always_inline]] T operator[](std::size_t i) const { return drawn[i - begin]; }
  const T *drawn;
  std::size_t begin;
};

/// A place is an index that is known to be in range, or else this.
inline constexpr std::uint64_t nowhere = UINT64_MAX;

/// Turns an index into a place, and reports one that is out of range. The array's size follows the
/// index's operands.
template <IndexUse use, typename Index> struct Checked {
  using Type = std::uint64_t;
  static constexpr Counts counts = Index::counts + Counts{0, 1, 0, false, true};
  static constexpr NodeInfo info{use == IndexUse::Gather ? NodeInfo::Kind::GatherIndex
                                                         : NodeInfo::Kind::ScatterIndex,
                                 numberType<Type>,
                                 nullptr,
                                 {&Index::info}};

  explicit Checked(Cursor &cursor)
      : index(cursor), size(*cursor.constant++), record(cursor.badIndex) {}
  [[gnu::always_inline]] Type operator[](std::size_t i) const {
    const auto place = static_cast<Type>(index[i]); // NOLINT(bugprone-signed-char-misuse)
    if (place < size && place != nowhere) [[likely]]
      return place;
    reportBadIndex(record, use, std::is_signed_v<typename Index::Type>, i, place, size);
    return nowhere;
  }
  Index index;
  std::uint64_t size;
  void *record;
};

/// The element at a place, or zero. The array follows the place's operands, and has any size.
template <typename T, typename Place> struct Lookup {
  using Type = T;
  static constexpr Counts counts = Place::counts + Counts{1, 0, 1};
  static constexpr NodeInfo info{NodeInfo::Kind::Lookup, numberType<T>, nullptr, {&Place::info}};

  explicit Lookup(Cursor &cursor)
      : place(cursor), elements(static_cast<const T *>(*cursor.array++)) {}
  [[gnu::always_inline]] T operator[](std::size_t i) const {
    const std::uint64_t at = place[i];
    return at == nowhere ? T{} : elements[at];
  }
  Place place;
  const T *elements;
};

/// The root of a scatter: where each value goes.
template <typename Place, typename Value> struct Placement {
  using Type = typename Value::Type;
  static constexpr Counts counts = Place::counts + Value::counts;
  static constexpr NodeInfo info{
      NodeInfo::Kind::Placement, numberType<Type>, nullptr, {&Place::info, &Value::info}};

  explicit Placement(Cursor &cursor) : place(cursor), value(cursor) {}
  Place place;
  Value value;
};

} // namespace node
} // namespace streamexecutor::detail
