#include "code/BundleSymbols.h"

#include "support/Errors.h"

namespace streamexecutor::detail {

std::vector<DeviceParameter> readSignature(const kit::Symbol &symbol) {
  std::vector<DeviceParameter> signature;
  signature.reserve(symbol.parameters.size());
  for (const plugin::Parameter &p : symbol.parameters)
    signature.push_back(readParameter(
        {SE_PARAMETER_SIZE, p.kind, p.typeClass, p.typeBytes, p.typeName.c_str(), p.access}));
  return signature;
}

void describeAsCuda(KernelEntry &entry, const kit::Symbol &kernel, std::uint64_t maxThreads) {
  entry.parameters = readSignature(kernel);
  entry.info.flags = SE_KERNEL_IMPLICIT_SHARED | SE_KERNEL_HAS_SIGNATURE;
  std::uint32_t &limit = entry.info.maxThreadsPerBlock;
  if (maxThreads != 0 && maxThreads < (limit != 0 ? limit : UINT32_MAX))
    limit = static_cast<std::uint32_t>(maxThreads);
}

Expected<const kit::Symbol *> findVariable(const kit::CodeBundle &bundle, std::string_view name) {
  Expected<const kit::Symbol *> symbol = kit::findSymbol(bundle.globals, name, "variable");
  if (symbol.takeError().getCode() != ErrorCode::NotFound)
    return symbol;
  return fail(ErrorCode::NotFound,
              "the module has no variable '{}'; one that is static, const or a template needs "
              "Source::exportGlobal",
              name);
}

} // namespace streamexecutor::detail
