#include "host/compiler/Headers.h"

#include <algorithm>

namespace streamexecutor::host {
namespace {

constexpr Header ownHeaders[] = {
#include "SystemHeaders.inc"
    {
        "streamexecutor/plugin/Abi.h",
#include "Abi.h.inc"
    },
    {
        "streamexecutor/detail/HostScheduler.h",
#include "HostScheduler.h.inc"
    },
};

constexpr std::string_view independentHeaders[] = {
    "assert.h", "cassert",  "float.h", "cfloat",    "limits.h",    "climits", "stddef.h",
    "cstddef",  "stdint.h", "cstdint", "stdbool.h", "type_traits", "limits",  "utility"};

} // namespace

std::vector<Header> getHeaders() {
  std::vector<Header> headers(std::begin(ownHeaders), std::end(ownHeaders));
  for (const std::span<const Header> more : {kit::getDeviceLibrary(), kit::getToolkitHeaders()})
    headers.insert(headers.end(), more.begin(), more.end());
  return headers;
}

bool isSelfContained(std::string_view name) {
  return std::ranges::count(kit::getToolkitHeaders(), name, &Header::name) != 0 ||
         std::ranges::find(independentHeaders, name) != std::end(independentHeaders);
}

} // namespace streamexecutor::host
