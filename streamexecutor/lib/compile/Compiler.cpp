#include "compile/Compiler.h"

#include "compile/ModuleImpl.h"
#include "compile/ProductCache.h"
#include "compile/TranslationUnit.h"
#include "platform/PluginLoader.h"
#include "support/Text.h"

#include <streamexecutor/Module.h>
#include <streamexecutor/Source.h>

#include <algorithm>

namespace streamexecutor {
namespace {

using namespace detail;
using Units = LoadedModule::Units;

/// Runs a plugin function that writes to an SeCodeSink.
template <typename Call> Expected<Product> receive(const DeviceImpl &device, Call call) {
  Expected<Product> result =
      make_error("the platform's compiler reported success but gave no code");
  const auto write = [](void *context, const char *format, const void *code, std::uint64_t bytes) {
    *static_cast<Expected<Product> *>(context) = guard([&]() -> Expected<Product> {
      return Product{format, std::string(static_cast<const char *>(code), bytes)};
    });
  };
  const SeCodeSink sink{SE_CODE_SINK_SIZE, &result, write};
  if (const SeStatus status = call(&sink))
    return getPluginError(device.api.plugin, status);
  return result;
}

BuildStep makeCompileStep(const DeviceImpl &device, const TranslationUnit &unit) {
  return {unit.name, unit.key, [&] {
            return receive(device, [&](const SeCodeSink *sink) {
              return device.api.compiler.compile(device.handle, SourceView(unit).get(), sink);
            });
          }};
}

LoadedModule::Result buildAndLoad(DeviceImpl &device, const BuildStep &step, const Units &units) {
  LoadedModule::Result module = std::shared_ptr<LoadedModule>();
  const auto load = [&](const Product &product) {
    module = LoadedModule::load(device, product.format, product.bytes, units);
    return module.takeError();
  };
  if (Error error = useProduct(device, step, load))
    return error;
  return module;
}

Expected<Module> wrapModule(const LoadedModule::Result &code) {
  if (!code)
    return code.takeError();
  return Access::make<Module>(std::make_shared<ModuleImpl>(*code));
}

/// Runs `body(device, data)` if the device can take this source, and names both in any error.
template <typename Result, typename Body>
Expected<Result> withSource(const Device &handle, const Source &source, std::string_view operation,
                            Capability capability, Body body) noexcept {
  return guard([&]() -> Expected<Result> {
    const Expected<DeviceImpl *> opened = DeviceImpl::get(handle, operation);
    if (!opened)
      return opened.takeError();
    DeviceImpl &device = **opened;
    if (!Access::impl(source) || !Access::impl(source)->text)
      return emptyHandle(operation, "Source");
    const SourceData &data = *Access::impl(source);
    const std::string named = fmt::format("{} of '{}'", operation, data.name);
    if (Error error = device.require(capability, named))
      return error;
    if (std::ranges::count(device.info.formats, data.language) == 0)
      return fail(ErrorCode::Unsupported, "{} on {}: the source is {}, and the device takes {}",
                  named, device.id(), data.language, joinWithCommas(device.info.formats));
    Expected<Result> result = body(device, data);
    if (!result)
      return addContext(fmt::format("{} on {}", named, device.id()), result.takeError());
    return result;
  });
}

Expected<Object> buildObject(DeviceImpl &device, const SourceData &source) {
  const auto unit = prepareUnit(device, source, SE_COMPILE_OBJECT);
  if (!unit)
    return unit.takeError();
  auto object = std::make_shared<ObjectImpl>(ObjectImpl{&device, *unit, {}, {}});
  const auto keep = [&](const Product &product) {
    object->bytes = product.bytes;
    object->hash = Hash().with({product.bytes});
    return Error::success();
  };
  if (Error error = useProduct(device, makeCompileStep(device, **unit), keep))
    return error;
  return Access::make<Object>(std::move(object));
}

Expected<Module> linkObjects(DeviceImpl &device, std::span<const Object> objects) {
  if (objects.empty())
    return invalid("there are no objects");
  Units units;
  std::vector<const void *> addresses;
  std::vector<std::uint64_t> sizes;
  Hash key;
  std::string names;
  for (const Object &handle : objects) {
    const ObjectImpl *object = Access::impl(handle).get();
    const std::string place = fmt::format("object {}", units.size() + 1);
    if (!object)
      return emptyHandle(place, "Object");
    if (object->device != &device)
      return invalid("{} ('{}') belongs to {}", place, object->unit->name, object->device->id());
    const Expected<Hash> compiler = hashCompiler(device, object->unit->language);
    if (!compiler)
      return compiler.takeError();
    key = key.with({"link", compiler->toString(), object->hash.toString()});
    names += (names.empty() ? "" : " + ") + object->unit->name;
    units.push_back(object->unit);
    addresses.push_back(object->bytes.c_str());
    sizes.push_back(object->bytes.size());
  }
  const auto link = [&] {
    return receive(device, [&](const SeCodeSink *sink) {
      return device.api.compiler.link(device.handle, static_cast<std::uint32_t>(objects.size()),
                                      addresses.data(), sizes.data(), sink);
    });
  };
  return wrapModule(buildAndLoad(device, {names, key, link}, units));
}

} // namespace

LoadedModule::Result detail::loadSource(DeviceImpl &device, const SourceData &source) {
  const auto unit = prepareUnit(device, source, 0);
  if (!unit)
    return unit.takeError();
  if (!device.info.has(Capability::Compile))
    return LoadedModule::load(device, source.language, (*unit)->text, {});
  return buildAndLoad(device, makeCompileStep(device, **unit), {*unit});
}

Expected<Module> Device::compile(const Source &source) const noexcept {
  return withSource<Module>(*this, source, "compile", Capability::Compile,
                            [](DeviceImpl &device, const SourceData &data) {
                              return wrapModule(loadSource(device, data));
                            });
}

Expected<Object> Device::compileObject(const Source &source) const noexcept {
  return withSource<Object>(*this, source, "compileObject", Capability::Link, buildObject);
}

Expected<Module> Device::link(std::span<const Object> objects) const noexcept {
  return guard([&]() -> Expected<Module> {
    const Expected<DeviceImpl *> device = DeviceImpl::get(*this, "link");
    if (!device)
      return device.takeError();
    if (Error error = (*device)->require(Capability::Link, "link"))
      return error;
    Expected<Module> module = linkObjects(**device, objects);
    if (!module)
      return addContext(fmt::format("link on {}", (*device)->id()), module.takeError());
    return module;
  });
}

Expected<Module> Device::link(std::initializer_list<Object> objects) const noexcept {
  return link(std::span(objects.begin(), objects.size()));
}

} // namespace streamexecutor
