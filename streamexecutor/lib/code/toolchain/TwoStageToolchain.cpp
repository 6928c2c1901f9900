#include "code/toolchain/TwoStageToolchain.h"

#include "support/Text.h"

namespace streamexecutor::detail {
namespace {

kit::DeviceOptions getDeviceOptions(const TranslationUnit &unit) {
  return kit::DeviceOptions::translate(parseOptions(unit));
}

} // namespace

SeCompile::Arguments TwoStageToolchain::addTarget(SeCompile::Arguments arguments) const {
  arguments.push_back(fmt::format("--target={}", target_.name));
  if (!device_.info.has(Capability::DoublePrecision))
    arguments.emplace_back("--no-doubles");
  return arguments;
}

Expected<std::string> TwoStageToolchain::getIdentity() const {
  Expected<std::string> second = plugin_.getIdentity();
  if (!second)
    return second;
  return fmt::format("{}{} {} {}\n{}", compiler_.getIdentity(), joinWithCommas(addTarget({})),
                     target_.format, device_.pluginHas(Capability::Compile), *second);
}

Expected<CompiledCode> TwoStageToolchain::compile(const TranslationUnit &unit) const {
  const kit::DeviceOptions options = getDeviceOptions(unit);
  auto made = compiler_.compile(unit, addTarget(options.arguments), target_.format);
  if (!made.value)
    return explain(made, unit);
  if (unit.isObject())
    return CompiledCode{made.value->format, made.value->pack()};
  return finish(std::move(*made.value), unit.name, options);
}

Expected<Toolchain::Layouts>
TwoStageToolchain::measure(const TranslationUnit &unit,
                           std::span<const plugin::FieldQuery> queries) const {
  return compiler_.measure(unit, addTarget(getDeviceOptions(unit).arguments), queries).value;
}

Expected<CompiledCode> TwoStageToolchain::link(Objects objects) const {
  std::vector<kit::DeviceOptions> each;
  for (const ObjectImpl *object : objects)
    each.push_back(getDeviceOptions(*object->unit));
  const kit::DeviceOptions options = kit::DeviceOptions::combine(each);
  auto made = compiler_.link(objects, addTarget(options.arguments), target_.format);
  if (!made.value)
    return made.value.takeError();
  return finish(std::move(*made.value), "linked", options);
}

} // namespace streamexecutor::detail
