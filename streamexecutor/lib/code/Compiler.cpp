#include "code/Compiler.h"

#include "code/cache/CodeCache.h"
#include "support/FileSizeLimit.h"

namespace streamexecutor::detail {
namespace {

using Units = LoadedModule::Units;

/// Runs a plugin function that writes to an SeCodeSink.
template <typename Call> Expected<CompiledCode> receive(const TimelineDevice &device, Call call) {
  Expected<CompiledCode> result =
      make_error("the platform's compiler reported success but gave no code");
  const auto write = [](void *context, const char *format, const void *code, std::uint64_t bytes) {
    *static_cast<Expected<CompiledCode> *>(context) = guard([&]() -> Expected<CompiledCode> {
      return CompiledCode{format, std::string(static_cast<const char *>(code), bytes)};
    });
  };
  const SeCodeSink sink{SE_CODE_SINK_SIZE, &result, write};
  const NonFatalFileSizeLimit nonFatal;
  if (const SeStatus status = call(&sink))
    return getPluginError(device.api.plugin, status);
  return result;
}

BuildStep makeCompileStep(const TimelineDevice &device, const TranslationUnit &unit) {
  return {unit.name, unit.key, [&] {
            return receive(device, [&](const SeCodeSink *sink) {
              return device.api.compiler.compile(device.handle, SourceView(unit).get(), sink);
            });
          }};
}

LoadedModule::Result buildAndLoad(TimelineDevice &device, const BuildStep &step,
                                  const Units &units) {
  LoadedModule::Result module = std::shared_ptr<LoadedModule>();
  const auto load = [&](const CompiledCode &compiled) {
    module = LoadedModule::load(device, compiled.format, compiled.bytes, units);
    return module.takeError();
  };
  if (Error error = useCompiledCode(device, step, load))
    return error;
  return module;
}

} // namespace

Expected<Object> buildObject(TimelineDevice &device, const SourceData &source) {
  const auto unit = prepareUnit(device, source, SE_COMPILE_OBJECT);
  if (!unit)
    return unit.takeError();
  auto object = std::make_shared<ObjectImpl>(ObjectImpl{&device, *unit, {}, {}});
  const auto keep = [&](const CompiledCode &compiled) {
    object->bytes = compiled.bytes;
    object->hash = Hash().with({compiled.bytes});
    return Error::success();
  };
  if (Error error = useCompiledCode(device, makeCompileStep(device, **unit), keep))
    return error;
  return Access::make<Object>(std::move(object));
}

LoadedModule::Result linkObjects(TimelineDevice &device, std::span<const Object> objects) {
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
  return buildAndLoad(device, {names, key, link}, units);
}

LoadedModule::Result loadSource(TimelineDevice &device, const SourceData &source) {
  const auto unit = prepareUnit(device, source, 0);
  if (!unit)
    return unit.takeError();
  if (!device.info.has(Capability::Compile))
    return LoadedModule::load(device, source.language, (*unit)->text, {});
  return buildAndLoad(device, makeCompileStep(device, **unit), {*unit});
}

} // namespace streamexecutor::detail
