#include "host/compiler/system/Headers.h"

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
  std::ranges::copy(compiler::toolkitHeaders, std::back_inserter(headers));
  return headers;
}

bool isSelfContained(std::string_view name) {
  return std::ranges::count(compiler::toolkitHeaders, name, &Header::name) != 0 ||
         std::ranges::find(independentHeaders, name) != std::end(independentHeaders);
}

std::string getIncludedName(const common::Token &token) {
  const std::string_view text = token.text;
  if (token.kind != common::TokenKind::Directive || !text.starts_with("include"))
    return {};
  const std::size_t open = text.find_first_of("<\"");
  // The preprocessor has put a space between each two tokens.
  std::string name(text.substr(open + 1, text.find_first_of(">\"", open + 1) - open - 1));
  std::erase(name, ' ');
  return name;
}

} // namespace streamexecutor::host
