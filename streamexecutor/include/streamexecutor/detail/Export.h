#pragma once

/// Marks what libstreamexecutor exports. Not for programs or plugins.
#define SE_API __attribute__((visibility("default")))

namespace streamexecutor::detail {

/// Lets the library and its templates reach the private parts of public handles.
struct Access {
  template <typename Handle> static auto &impl(Handle &handle) noexcept { return handle.impl_; }
  template <typename Handle> static auto &extent(Handle &handle) noexcept { return handle.extent_; }
  template <typename Handle, typename... Parts> static Handle make(Parts &&...parts) {
    return Handle(static_cast<Parts &&>(parts)...);
  }
};

template <typename...> inline constexpr bool alwaysFalse = false;

} // namespace streamexecutor::detail
