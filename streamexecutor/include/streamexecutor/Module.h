/// \file
/// Compiled code on one device, from Device::compile or Device::link: its kernels, variables and
/// functions. Each of those keeps the code loaded, so the Module itself may be dropped first.
#pragma once

#include <streamexecutor/DeviceFunction.h>
#include <streamexecutor/Kernel.h>
#include <streamexecutor/detail/Text.h>

#include <initializer_list>
#include <ranges>
#include <string>
#include <vector>

namespace streamexecutor {
namespace detail {
struct ModuleImpl;
struct ObjectImpl;
} // namespace detail

/// Code from Device::compileObject, which any number of links on that device may use. A shared
/// handle.
class Object {
public:
  Object() noexcept = default;
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return impl_ != nullptr; }

private:
  friend struct detail::Access;
  explicit Object(std::shared_ptr<const detail::ObjectImpl> impl) noexcept
      : impl_(std::move(impl)) {}

  std::shared_ptr<const detail::ObjectImpl> impl_;
};

/// A shared handle to loaded code, safe to use from several threads. A name that it lacks gives
/// NotFound.
class SE_API Module {
public:
  Module() noexcept = default;
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return impl_ != nullptr; }

  /// A kernel, by its name in the source. SignatureMismatch if KernelT's parameters are not those
  /// of the code.
  template <typename KernelT> Expected<KernelT> getKernel(detail::Text name) const noexcept {
    return detail::wrapKernel<KernelT>(
        findKernel(name, detail::KernelSignature<KernelT>::parameters));
  }

  /// A `__device__` or `__constant__` variable, for the ordinary copy calls. SignatureMismatch if
  /// it is not a whole number of T. A kernel that uses it by name does not make a synchronous copy
  /// wait, so copy on that kernel's stream, or wait for it first.
  template <typename T>
  Expected<GlobalDeviceMemorySlice<T>> getGlobal(detail::Text name) const noexcept {
    static_assert(std::is_trivially_copyable_v<T>, "elements must be trivially copyable");
    Expected<Elements> global = findGlobal(name, detail::typeInfo<std::remove_cv_t<T>>);
    if (!global)
      return global.takeError();
    return detail::Access::make<GlobalDeviceMemorySlice<T>>(std::move(global->memory),
                                                            detail::Extent{0, global->count});
  }

  /// A function that the source exported. SignatureMismatch if the code declares it otherwise.
  template <typename Signature>
  Expected<DeviceFunction<Signature>> getFunction(detail::Text name) const noexcept {
    const Expected<std::uint64_t> value =
        findFunction(name, detail::SignatureInfo<Signature>::get());
    if (!value)
      return value.takeError();
    return detail::Access::make<DeviceFunction<Signature>>(getCode(), *value);
  }

  /// Those functions, in that order, ready on every stream. `names` is a braced list or a range of
  /// strings. The module is not compiled again.
  template <typename Signature,
            std::ranges::input_range Names = std::initializer_list<detail::Text>>
  Expected<FunctionTable<Signature>> createFunctionTable(const Names &names) const {
    std::vector<std::string> list;
    for (const auto &name : names)
      list.emplace_back(detail::Text(name)); // NOLINT(performance-inefficient-vector-operation)
    Expected<Elements> table = uploadFunctions(list, detail::SignatureInfo<Signature>::get());
    if (!table)
      return table.takeError();
    return detail::Access::make<FunctionTable<Signature>>(getCode(), std::move(table->memory),
                                                          table->count);
  }

private:
  friend struct detail::Access;
  struct Elements {
    detail::AllocationRef memory;
    std::size_t count;
  };
  explicit Module(std::shared_ptr<detail::ModuleImpl> impl) noexcept : impl_(std::move(impl)) {}

  std::shared_ptr<const detail::LoadedModule> getCode() const noexcept;
  Expected<std::shared_ptr<const detail::KernelImpl>>
  findKernel(std::string_view name,
             std::span<const detail::ParameterInfo> parameters) const noexcept;
  Expected<Elements> findGlobal(std::string_view name, const detail::TypeInfo &type) const noexcept;
  Expected<std::uint64_t> findFunction(std::string_view name,
                                       detail::FunctionSignature signature) const noexcept;
  Expected<Elements> uploadFunctions(std::span<const std::string> names,
                                     detail::FunctionSignature signature) const noexcept;

  std::shared_ptr<detail::ModuleImpl> impl_;
};

} // namespace streamexecutor
