#pragma once

#include <llvm/Support/JSON.h>

namespace streamexecutor::compiler {

/// JSON holds only UTF-8, but a file's name or a string literal may have any bytes.
inline std::string toValidText(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

} // namespace streamexecutor::compiler
