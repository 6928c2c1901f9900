/// \file
/// Turns the typed ranges of a copy or fill into plain data for the library.
#pragma once

#include <streamexecutor/CopyRegion.h>
#include <streamexecutor/DeviceMemory.h>
#include <streamexecutor/HostMemory.h>
#include <streamexecutor/detail/TypeInfo.h>

#include <concepts>
#include <optional>
#include <ranges>
#include <type_traits>

namespace streamexecutor::detail {

enum class Place : std::uint8_t { Device, Registered, Plain };

/// One side of a copy. `object` is an AllocationHeader, a RegistrationHeader or the first element.
struct Endpoint {
  Place place = Place::Plain;
  void *object = nullptr;
  Extent extent;
};

template <typename T, Place where> struct TypedEndpoint : Endpoint {
  using Element = T;
  static constexpr bool onDevice = where == Place::Device;
  TypedEndpoint(const void *first, const Extent &range) noexcept
      : Endpoint{where, const_cast<void *>(first), range} {}
};

template <typename T> auto toEndpoint(const GlobalDeviceMemory<T> &memory) noexcept {
  return TypedEndpoint<T, Place::Device>(Access::impl(memory).get(), {0, memory.getElementCount()});
}
template <typename T> auto toEndpoint(const GlobalDeviceMemorySlice<T> &slice) noexcept {
  return TypedEndpoint<T, Place::Device>(Access::impl(slice).get(), Access::extent(slice));
}
template <typename T> auto toEndpoint(const RegisteredHostMemory<T> &memory) noexcept {
  return TypedEndpoint<T, Place::Registered>(Access::impl(memory).get(), Access::extent(memory));
}
template <typename T> auto toEndpoint(const RegisteredHostMemorySlice<T> &slice) noexcept {
  return TypedEndpoint<T, Place::Registered>(Access::impl(slice).get(), Access::extent(slice));
}

template <typename R>
concept PlainRange = std::ranges::contiguous_range<R> && std::ranges::sized_range<R>;

/// A range whose elements outlive it. Many views, such as LLVM's MutableArrayRef, do not declare
/// that. They are known by having nothing to destroy, unlike a vector, and by giving writable
/// elements even when they are const, unlike an array.
template <typename R>
concept BorrowedRange = std::ranges::borrowed_range<R> ||
    (std::is_trivially_destructible_v<std::remove_cvref_t<R>> &&
     !std::is_const_v<
         std::remove_reference_t<std::ranges::range_reference_t<const std::remove_cvref_t<R>>>>);

template <PlainRange R> auto toEndpoint(R &&range) noexcept {
  using T = std::remove_reference_t<std::ranges::range_reference_t<R>>;
  return TypedEndpoint<T, Place::Plain>(std::ranges::data(range), {0, std::ranges::size(range)});
}

template <typename P>
concept PlainPointer = std::is_pointer_v<std::remove_cvref_t<P>>;
template <PlainPointer P> auto toEndpoint(P &&pointer) noexcept {
  using T = std::remove_pointer_t<std::remove_cvref_t<P>>;
  return TypedEndpoint<T, Place::Plain>(pointer, {0, Extent::unbounded});
}

/// How much to copy: all of both sides, a count, or a region.
struct CopyAmount {
  CopyAmount() noexcept = default;
  explicit CopyAmount(std::size_t elements) noexcept : count(elements) {}
  explicit CopyAmount(const CopyRegion &shape) noexcept : region(&shape) {}

  std::optional<std::size_t> count;
  const CopyRegion *region = nullptr;
};

template <typename T>
concept Amount = std::integral<T> || std::same_as<T, CopyRegion>;

enum class Direction : std::uint8_t { H2D, D2H, D2D };

struct CopyRequest {
  Direction direction;
  std::size_t elementBytes;
  Endpoint source;
  Endpoint destination;
  CopyAmount amount;
};

template <Direction direction, typename T, typename Source, typename Destination, typename... A>
CopyRequest makeCopyRequest(Source &&source, Destination &&destination, const A &...amount) {
  const auto from = toEndpoint(source);
  const auto to = toEndpoint(destination);
  using Element = typename decltype(to)::Element;
  static_assert(sizeof...(A) <= 1, "a copy takes one count or one CopyRegion");
  static_assert(decltype(from)::onDevice == (direction != Direction::H2D) &&
                    decltype(to)::onDevice == (direction != Direction::D2H),
                "the source and destination are not where the copy's name says; source goes first");
  static_assert(!std::is_const_v<Element>, "the destination of a copy must not be const");
  using Given = typename decltype(from)::Element;
  static_assert((std::is_same_v<const Given, const Element> || isCudasTwin<Given, Element>() ||
                 isCudasTwin<Element, Given>()) &&
                    (std::is_void_v<T> || std::is_same_v<const T, const Element>),
                "the source and destination of a copy must have the same element type");
  static_assert(std::is_trivially_copyable_v<Element>, "elements must be trivially copyable");
  static_assert(sizeof...(A) == 1 || !(PlainPointer<Source> || PlainPointer<Destination>),
                "a copy from or to a pointer needs a count");
  static_assert(!PlainRange<Destination> || BorrowedRange<Destination>,
                "the destination of a copy must not be a temporary container");
  return {direction, sizeof(Element), from, to, CopyAmount(amount...)};
}

} // namespace streamexecutor::detail
