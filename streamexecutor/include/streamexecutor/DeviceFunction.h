/// \file
/// Device functions as values, so that a kernel calls what the host chose at run time:
///
///     using Step = double(double);
///     auto module = device.compile(source.exportFunction<Step>("increment")
///                                        .exportFunction<Step>("twice"));
///     auto steps = module->createFunctionTable<Step>({"increment", "twice"});
///     stream.thenLaunch(1, 1, kernel, *steps, steps->size(), values);
///
/// A function value is valid only in kernels of the module that it came from.
#pragma once

#include <streamexecutor/DeviceMemory.h>
#include <streamexecutor/KernelArgumentTraits.h>
#include <streamexecutor/detail/ParameterInfo.h>

#include <cstdint>
#include <memory>

namespace streamexecutor {
namespace detail {
class LoadedModule;

/// Fails unless `module` is set, and is that of `kernel` if there is one. `type` is for messages.
SE_API Error checkFunctionUse(const LoadedModule *module, const KernelBase *kernel,
                              const char *type) noexcept;
} // namespace detail

/// The bare 8 bytes that device code calls through, for a struct's field or device memory. Nothing
/// checks its module or keeps that alive. It is null by default.
template <typename Signature> class FunctionPointer {
public:
  FunctionPointer() noexcept = default;
  /// False if it is null.
  explicit operator bool() const noexcept { return value_ != 0; }
  /// Whether the bytes are equal, which means something only within one module.
  bool operator==(const FunctionPointer &) const noexcept = default;

private:
  friend struct detail::Access;
  explicit FunctionPointer(std::uint64_t value) noexcept : value_(value) {}

  std::uint64_t value_ = 0;
};

/// A function that keeps its module alive. It is an argument for a DeviceFunction or
/// FunctionPointer parameter, and the launch fails if it is empty or of another module.
template <typename Signature> class DeviceFunction {
public:
  DeviceFunction() noexcept = default;
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return impl_ != nullptr; }
  /// The bare value, valid while the module is loaded. Null for an empty handle.
  FunctionPointer<Signature> value() const noexcept {
    return impl_ ? value_ : FunctionPointer<Signature>();
  }

private:
  friend struct detail::Access;
  DeviceFunction(std::shared_ptr<const detail::LoadedModule> module, std::uint64_t value) noexcept
      : impl_(std::move(module)), value_(detail::Access::make<FunctionPointer<Signature>>(value)) {}

  std::shared_ptr<const detail::LoadedModule> impl_;
  FunctionPointer<Signature> value_;
};

/// A fixed list of functions in device memory, checked as a DeviceFunction is. It is an argument
/// for a FunctionTable or `GlobalDeviceMemory<const FunctionPointer<Signature>>` parameter.
template <typename Signature> class FunctionTable {
public:
  FunctionTable() noexcept = default;
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return impl_ != nullptr; }
  /// How many functions it has.
  std::size_t size() const noexcept { return entries_.getElementCount(); }

private:
  friend struct detail::Access;
  friend struct KernelArgumentTraits<FunctionTable>;
  using Entries = GlobalDeviceMemorySlice<const FunctionPointer<Signature>>;
  FunctionTable(std::shared_ptr<const detail::LoadedModule> module, detail::AllocationRef entries,
                std::size_t count) noexcept
      : impl_(std::move(module)),
        entries_(detail::Access::make<Entries>(std::move(entries), detail::Extent{0, count})) {}

  std::shared_ptr<const detail::LoadedModule> impl_;
  Entries entries_;
};

/// \cond
template <typename Signature> struct KernelArgumentTraits<DeviceFunction<Signature>> {
  static Expected<FunctionPointer<Signature>>
  beforeLaunch(const ArgumentUse &use, const DeviceFunction<Signature> &function) noexcept {
    const detail::LoadedModule *module = detail::Access::impl(function).get();
    if (Error error = detail::checkFunctionUse(module, use.kernel, "DeviceFunction"))
      return error;
    return function.value();
  }
};

template <typename Signature> struct KernelArgumentTraits<FunctionTable<Signature>> {
  static Expected<typename FunctionTable<Signature>::Entries>
  beforeLaunch(const ArgumentUse &use, const FunctionTable<Signature> &table) noexcept {
    const detail::LoadedModule *module = table.size() != 0 ? table.impl_.get() : nullptr;
    if (Error error = detail::checkFunctionUse(module, use.kernel, "FunctionTable"))
      return error;
    return table.entries_;
  }
};

template <typename Signature> struct detail::ParameterFor<DeviceFunction<Signature>> {
  using Type = FunctionPointer<Signature>;
};
template <typename Signature> struct detail::ParameterFor<FunctionTable<Signature>> {
  using Type = GlobalDeviceMemory<const FunctionPointer<Signature>>;
};
/// \endcond

} // namespace streamexecutor
