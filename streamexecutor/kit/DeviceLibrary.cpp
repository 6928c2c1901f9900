#include "compiler/device/Aliases.h"

#include <streamexecutor/kit/detail/DeviceLibrary.h>

#include <algorithm>
#include <array>

namespace streamexecutor::kit {
namespace {

constexpr Header libraryHeaders[] = {
#include "DeviceLibrary.inc"
};

constexpr auto toolkitHeaders = [] {
  std::array<Header, std::size(compiler::toolkitHeaders)> headers;
  for (std::size_t i = 0; i < headers.size(); ++i)
    headers[i] = {compiler::toolkitHeaders[i].name, compiler::toolkitHeaders[i].text};
  return headers;
}();

} // namespace

std::span<const Header> getDeviceLibrary() { return libraryHeaders; }

const char *findDeviceHeader(std::string_view name) {
  const Header *found = std::ranges::find(libraryHeaders, name, &Header::name);
  return found != std::end(libraryHeaders) ? found->text.data() : nullptr;
}

std::span<const Header> getToolkitHeaders() { return toolkitHeaders; }

} // namespace streamexecutor::kit
