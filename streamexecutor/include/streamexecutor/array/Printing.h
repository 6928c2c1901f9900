/// \file
/// Prints an array, an expression or a DeviceScalar with `<<`, after waiting for its stream.
#pragma once

#include <streamexecutor/array/DeviceArray.h>
#include <streamexecutor/array/DeviceScalar.h>

#include <iosfwd>

namespace streamexecutor {
namespace detail {

template <typename T> DeviceArray<T> toPrinted(const DeviceArray<T> &x) noexcept { return x; }
template <typename T> DeviceScalar<T> toPrinted(const DeviceScalar<T> &x) noexcept { return x; }
template <typename Node> auto toPrinted(const ArrayExpression<Node> &x) noexcept {
  using T = typename Node::Type;
  return std::conditional_t<Node::counts.hasElements, DeviceArray<T>, DeviceScalar<T>>(x);
}

template <typename X, typename Out>
concept Printable = requires(Out &out, const X &x, const typename X::ElementTy &element) {
  detail::toPrinted(x);
  out << element;
};

template <typename Out, typename T> void printValue(Out &out, const T &value) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>)
    out << +value; // A byte is a number, not a character.
  else
    out << value;
}

template <typename Out, typename T> Error print(Out &out, const DeviceScalar<T> &scalar) {
  const Expected<T> value = scalar.toHost();
  if (value)
    printValue(out, *value);
  return value.takeError();
}

template <typename Out, typename T> Error print(Out &out, const DeviceArray<T> &array) {
  constexpr std::size_t mostInFull = 1000, ends = 3;
  const bool isCut = array.size() > mostInFull;
  const auto head = (isCut ? array.slice(0, ends) : array).toHost();
  const auto tail = isCut ? array.slice(array.size() - ends).toHost() : std::vector<T>();
  if (!head || !tail)
    return head ? tail.takeError() : head.takeError();
  const auto width = out.width(0);
  const char *separator = "";
  const auto printAll = [&](const std::vector<T> &values) {
    for (const T &value : values) {
      out << std::exchange(separator, ", ");
      out.width(width);
      printValue(out, value);
    }
  };
  out << "[";
  printAll(*head);
  out << (isCut ? ", ..." : "");
  printAll(*tail);
  out << "]";
  return Error::success();
}

} // namespace detail

/// Prints `[1, 2, 3]`, with the stream's format for each element. Of more than 1,000 elements it
/// reads and prints only three at each end. If they cannot be read, it prints `<` the error `>`.
/// A program's own operator for arrays is a better match than this one.
template <typename Traits, detail::Printable<std::basic_ostream<char, Traits>> X>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &out, const X &x) {
  if (const Error error = detail::print(out, detail::toPrinted(x)))
    out << "<" << error << ">";
  return out;
}

} // namespace streamexecutor
