/// \file
/// How the translator stops. translateCuda turns this exception into its result.
#pragma once

#include "common/Token.h"

#include <streamexecutor/Error.h>

namespace streamexecutor::opencl::translate {

using common::Token;
using common::TokenKind;
using common::Tokens;

struct Refusal {
  Error error;
};

/// For valid CUDA that OpenCL cannot run. `advice` says what to write instead.
[[noreturn]] inline void refuse(const Token &token, std::string_view construct,
                                std::string_view advice = {}) {
  std::string message = "OpenCL cannot run " + std::string(construct);
  if (!advice.empty())
    message.append("; ").append(advice);
  throw Refusal{make_error(ErrorCode::Unsupported, describeErrorAt(token, message))};
}

/// For source that is malformed.
[[noreturn]] inline void reject(const Token &token, std::string_view message) {
  throw Refusal{make_error(ErrorCode::CompileFailed, describeErrorAt(token, message))};
}

} // namespace streamexecutor::opencl::translate
