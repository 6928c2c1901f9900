/// \file
/// Reading and writing an array at indices that are on the device.
///
/// An index that is negative or too large touches no memory. It becomes the stream's
/// InvalidArgument, with its position and value, when the stream is next found to have passed it.
/// Nothing waits for that, and Stream::reset clears it.
#pragma once

#include <streamexecutor/array/DeviceArray.h>
#include <streamexecutor/array/Sequences.h>
#include <streamexecutor/array/detail/AlgorithmLoops.h>

namespace streamexecutor {
namespace detail {

/// An array, DeviceScalar or expression of integers other than bool.
template <typename X>
concept Indices =
    DeviceOperands<X> && std::is_integral_v<TypeOf<X>> && !std::is_same_v<TypeOf<X>, bool>;

template <IndexUse use, typename X> auto toPlaces(const X &indices, std::uint64_t size) noexcept {
  return makeExpression<node::Checked<use, NodeOf<X>>>(indices, size);
}

template <typename T, typename X> auto lookUp(const DeviceArray<T> &array, X &&places) noexcept {
  return makeExpression<node::Lookup<T, NodeOf<X>>>(std::forward<X>(places), array);
}

template <typename Node>
inline constinit ArrayProgram storeProgram = makeProgram<Node>(ProgramKind::Scatter,
                                                               &scatterOnHost<Node>);
template <typename Node>
inline constinit ArrayProgram addProgram = makeProgram<Node>(ProgramKind::ScatterAdd,
                                                             &scatterAddOnHost<Node>);

template <ProgramKind kind, typename T, typename Places, typename Values>
Error place(const DeviceArray<T> &array, const Places &places, const Values &values) noexcept {
  using Node = node::Placement<NodeOf<Places>, node::As<T, NodeOf<Values>>>;
  const auto expression = makeExpression<Node>(places, values);
  if constexpr (kind == ProgramKind::Scatter)
    return scatterProgram(Access::impl(expression).bind(storeProgram<Node>), Access::impl(array));
  else
    return scatterProgram(Access::impl(expression).bind(addProgram<Node>), Access::impl(array));
}

/// An element that is no number moves as several of these.
template <typename T>
using WordOf = std::conditional_t<alignof(T) >= 4,
                                  std::conditional_t<alignof(T) >= 8, std::uint64_t, std::uint32_t>,
                                  std::conditional_t<alignof(T) == 2, std::uint16_t, std::uint8_t>>;

template <typename To, typename From>
DeviceArray<To> reinterpret(const DeviceArray<From> &array) noexcept {
  return Access::make<DeviceArray<To>>(reinterpretArray(Access::impl(array), sizeof(To)));
}

/// From the places of some elements of type T, those of all their words.
template <typename T> auto toWordPlaces(const DeviceArray<std::uint64_t> &places) noexcept {
  constexpr std::uint64_t words = sizeof(T) / sizeof(WordOf<T>);
  const auto word = iota<std::uint64_t>(places.getStream(), places.size() * words);
  const auto element = lookUp(places, word / words);
  return where(element == node::nowhere, node::nowhere, element * words + word % words);
}

} // namespace detail

/// An expression whose element i is `array[indices[i]]`. It has the size and the stream of
/// `indices`. For a DeviceScalar it is one value.
template <detail::Number T, detail::Indices I>
[[nodiscard]] auto gather(const DeviceArray<T> &array, const I &indices) noexcept {
  return detail::lookUp(array, detail::toPlaces<detail::IndexUse::Gather>(indices, array.size()));
}

/// The same from an expression, which is stored first, at this call.
template <typename Node, detail::Indices I>
requires(Node::counts.hasElements)
    [[nodiscard]] auto gather(const ArrayExpression<Node> &source, const I &indices) noexcept {
  return streamexecutor::gather(DeviceArray(source), indices);
}

/// The same for elements that expressions do not take, such as structs. It gives an array.
template <typename T, detail::Indices I>
requires(!detail::Number<T> && detail::ArrayOperand<I>)
    [[nodiscard]] DeviceArray<T> gather(const DeviceArray<T> &array, const I &indices) noexcept {
  using namespace detail;
  // Of an array that cannot be used, its own error is the one to give, and not a bad index.
  const std::size_t size = checkArray(Access::impl(array), "gather") ? SIZE_MAX : array.size();
  const DeviceArray places = toPlaces<IndexUse::Gather>(indices, size);
  if (Error error = checkArray(Access::impl(places), "gather"))
    return Access::make<DeviceArray<T>>(makeFailedArray(places.getStream(), error));
  return reinterpret<T>(
      DeviceArray(lookUp(reinterpret<WordOf<T>>(array), toWordPlaces<T>(places))));
}

/// Queues `array[indices[i]] = values[i]` on the array's stream. `values` may also be one value for
/// all. If an index repeats, one of its values is stored. Operands that overlap the array are read
/// as they were before.
template <detail::Number T, detail::Indices I, detail::Operand V>
Error scatter(const DeviceArray<T> &array, const I &indices, const V &values) noexcept {
  using namespace detail;
  return place<ProgramKind::Scatter>(array, toPlaces<IndexUse::Scatter>(indices, array.size()),
                                     values);
}

/// The same for elements that expressions do not take, such as structs. It takes 8 bytes of
/// temporary memory for each index and for each element of the array.
template <typename T, detail::Indices I>
requires(!detail::Number<T> && detail::ArrayOperand<I>) Error
    scatter(const DeviceArray<T> &array, const I &indices, const DeviceArray<T> &values)
noexcept {
  using namespace detail;
  using Places = DeviceArray<std::uint64_t>;
  for (const DeviceArray<T> &operand : {array, values})
    if (Error error = checkArray(Access::impl(operand), "scatter"))
      return error;
  // Of the values for one place only one may be written, or their words would mix.
  const Expected<Places> owners = Places::empty(array.getStream(), array.size());
  if (!owners)
    return owners.takeError();
  const auto checked = toPlaces<IndexUse::Scatter>(indices, array.size());
  const auto position = iota<std::uint64_t>(values.getStream(), values.size());
  if (Error error = place<ProgramKind::Scatter>(*owners, checked, position))
    return error;
  const Expected<Places> places = Places::empty(array.getStream(), values.size());
  if (!places)
    return places.takeError();
  places->assign(where(lookUp(*owners, checked) == position, checked, node::nowhere));
  return place<ProgramKind::Scatter>(reinterpret<WordOf<T>>(array), toWordPlaces<T>(*places),
                                     reinterpret<WordOf<T>>(values));
}

/// As scatter, but `array[indices[i]] += values[i]`, with each value converted to T first. All the
/// values of an index that repeats are added, in no fixed order.
template <detail::Number T, detail::Indices I, detail::Operand V>
requires(!std::is_same_v<T, bool>) Error
    scatterAdd(const DeviceArray<T> &array, const I &indices, const V &values)
noexcept {
  using namespace detail;
  if constexpr (sizeof(T) >= 4) {
    return place<ProgramKind::ScatterAdd>(
        array, toPlaces<IndexUse::ScatterAdd>(indices, array.size()), values);
  } else {
    // Devices have no atomic addition that is this narrow.
    if (Error error = checkArray(Access::impl(array), "scatterAdd"))
      return error;
    const DeviceArray wide = cast<std::conditional_t<ShortFloat<T>, float, int>>(array);
    if (Error error = streamexecutor::scatterAdd(wide, indices,
                                                 makeExpression<node::As<T, NodeOf<V>>>(values)))
      return error;
    return array.assign(wide).getStream().getStatus();
  }
}

} // namespace streamexecutor
