#include "code/toolchain/PluginToolchain.h"

#include "code/PluginModule.h"
#include "support/FileSizeLimit.h"

namespace streamexecutor::detail {
namespace {

/// Runs a plugin function that writes to an SeCodeSink.
template <typename Call> Expected<CompiledCode> receive(const DriverDevice &device, Call call) {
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

} // namespace

Expected<std::string> PluginToolchain::getIdentity() const {
  const char *identity = nullptr;
  if (device_.pluginHas(Capability::Compile))
    if (const SeStatus status =
            device_.api.compiler.getIdentity(device_.handle, language_.c_str(), &identity))
      return getPluginError(device_.api.plugin, status);
  return std::string(identity ? identity : "");
}

Expected<CompiledCode> PluginToolchain::compile(const TranslationUnit &unit) const {
  if (!device_.pluginHas(Capability::Compile))
    return CompiledCode{language_, unit.text};
  return receive(device_, [&](const SeCodeSink *sink) {
    return device_.api.compiler.compile(device_.handle, SourceView(unit).get(), sink);
  });
}

Expected<CompiledCode> PluginToolchain::compileText(std::string name, std::string text,
                                                    std::vector<std::string> options) const {
  TranslationUnit unit;
  unit.language = language_;
  unit.name = std::move(name);
  unit.text = std::move(text);
  unit.options = std::move(options);
  return compile(unit);
}

Expected<Toolchain::Layouts>
PluginToolchain::measure(const TranslationUnit &unit,
                         std::span<const plugin::FieldQuery> queries) const {
  if (!device_.api.compiler.measure)
    return make_error(ErrorCode::Unsupported, "the platform's compiler cannot measure structs");
  std::vector<std::string> types, fields;
  for (const plugin::FieldQuery &query : queries) {
    types.emplace_back(query.type);
    fields.emplace_back(query.field);
  }
  std::vector<std::uint64_t> offsets(queries.size()), sizes(queries.size());
  const NonFatalFileSizeLimit nonFatal;
  if (const SeStatus status = device_.api.compiler.measure(
          device_.handle, SourceView(unit).get(), static_cast<std::uint32_t>(queries.size()),
          CStringList(types).get(), CStringList(fields).get(), offsets.data(), sizes.data()))
    return getPluginError(device_.api.plugin, status);
  Layouts layouts(queries.size());
  for (std::size_t i = 0; i < layouts.size(); ++i)
    layouts[i] = {offsets[i], sizes[i]};
  return layouts;
}

Expected<CompiledCode> PluginToolchain::link(Objects objects) const {
  if (Error error = device_.requireOfPlugin(Capability::Link))
    return error;
  std::vector<const void *> addresses;
  std::vector<std::uint64_t> sizes;
  for (const ObjectImpl *object : objects) {
    addresses.push_back(object->code.bytes.c_str());
    sizes.push_back(object->code.bytes.size());
  }
  return receive(device_, [&](const SeCodeSink *sink) {
    return device_.api.compiler.link(device_.handle, static_cast<std::uint32_t>(objects.size()),
                                     addresses.data(), sizes.data(), sink);
  });
}

ModuleCode::Result PluginToolchain::load(const CompiledCode &code) const {
  return PluginModule::load(device_, code.format.c_str(), code.bytes);
}

} // namespace streamexecutor::detail
