/// \file
/// What the tests of source handling share.
#pragma once

#include <streamexecutor/plugin/Abi.h>

#include <string_view>

namespace streamexecutor::test {

/// A source called k.cu, which borrows `text`.
inline SeSource makeSource(std::string_view text) {
  SeSource source{};
  source.size = SE_SOURCE_SIZE;
  source.language = "cuda-c++";
  source.name = "k.cu";
  source.text = text.data();
  source.textBytes = text.size();
  return source;
}

} // namespace streamexecutor::test
