#include "code/Compiler.h"

#include "code/PluginModule.h"
#include "code/cache/CodeCache.h"

namespace streamexecutor::detail {
namespace {

using Units = LoadedModule::Units;

BuildStep makeCompileStep(const Toolchain &toolchain, const TranslationUnit &unit) {
  return {unit.name, unit.key, [&] { return toolchain.compile(unit); }};
}

LoadedModule::Result buildAndLoad(TimelineDevice &device, const Toolchain &toolchain,
                                  const BuildStep &step, const Units &units) {
  LoadedModule::Result module = std::shared_ptr<LoadedModule>();
  const auto load = [&](const CompiledCode &compiled) {
    module = LoadedModule::adopt(device, toolchain.load(compiled), units);
    return module.takeError();
  };
  if (Error error = useCompiledCode(device, step, load))
    return error;
  return module;
}

Expected<std::vector<const ObjectImpl *>> checkObjects(const DriverDevice &device,
                                                       std::span<const Object> handles) {
  if (handles.empty())
    return invalid("there are no objects");
  std::vector<const ObjectImpl *> objects;
  for (const Object &handle : handles) {
    const ObjectImpl *object = objects.emplace_back(Access::impl(handle).get());
    const std::string place = fmt::format("object {}", objects.size());
    if (!object)
      return emptyHandle(place, "Object");
    const TranslationUnit &unit = *object->unit, &first = *objects.front()->unit;
    if (object->device != &device)
      return invalid("{} ('{}') belongs to {}", place, unit.name, object->device->id());
    if (Toolchain::isInCore(device, unit.language) != Toolchain::isInCore(device, first.language))
      return fail(ErrorCode::Unsupported,
                  "{} ('{}') is {} and object 1 ('{}') is {}; the two cannot be linked together",
                  place, unit.name, unit.language, first.name, first.language);
  }
  return objects;
}

} // namespace

Expected<Object> buildObject(TimelineDevice &device, const SourceData &source) {
  const Toolchain::Result toolchain = Toolchain::find(device, source.language);
  if (!toolchain)
    return toolchain.takeError();
  const auto unit = prepareUnit(device, **toolchain, source, SE_COMPILE_OBJECT);
  if (!unit)
    return unit.takeError();
  auto object = std::make_shared<ObjectImpl>(ObjectImpl{&device, *unit, {}, {}});
  const auto keep = [&](const CompiledCode &compiled) {
    object->code = compiled;
    object->hash = Hash().with({compiled.bytes});
    return Error::success();
  };
  if (Error error = useCompiledCode(device, makeCompileStep(**toolchain, **unit), keep))
    return error;
  return Access::make<Object>(std::move(object));
}

LoadedModule::Result linkObjects(TimelineDevice &device, std::span<const Object> handles) {
  const auto objects = checkObjects(device, handles);
  if (!objects)
    return objects.takeError();
  const std::string &language = objects->front()->unit->language;
  const Toolchain::Result toolchain = Toolchain::find(device, language);
  if (!toolchain)
    return toolchain.takeError();
  Expected<Hash> key = hashCompiler(device, **toolchain, language);
  if (!key)
    return key.takeError();
  Units units;
  std::string names;
  for (const ObjectImpl *object : *objects) {
    key = key->with({"link", object->hash.toString()}).withList(object->unit->options);
    names += (names.empty() ? "" : " + ") + object->unit->name;
    units.push_back(object->unit);
  }
  return buildAndLoad(device, **toolchain,
                      {names, *key, [&] { return (*toolchain)->link(*objects); }}, units);
}

LoadedModule::Result loadSource(TimelineDevice &device, const SourceData &source) {
  const Toolchain::Result toolchain = Toolchain::find(device, source.language);
  if (!toolchain)
    return toolchain.takeError();
  const auto unit = prepareUnit(device, **toolchain, source, 0);
  if (!unit)
    return unit.takeError();
  if (!Toolchain::isInCore(device, source.language) && !device.pluginHas(Capability::Compile))
    return LoadedModule::adopt(device,
                               PluginModule::load(device, source.language.c_str(), (*unit)->text));
  return buildAndLoad(device, **toolchain, makeCompileStep(**toolchain, **unit), {*unit});
}

} // namespace streamexecutor::detail
