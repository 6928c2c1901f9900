#pragma once

#include <streamexecutor/detail/TypeInfo.h>

#include <memory>
#include <string>
#include <vector>

namespace streamexecutor::detail {

/// The code formats that a Source can have.
inline constexpr std::string_view cudaLanguage = "cuda-c++";
inline constexpr std::string_view openCLLanguage = "opencl-c";

/// What a Source was given, unchecked.
struct SourceData {
  struct Definition {
    std::string name;
    std::string value;
  };
  struct Option {
    std::string platform; ///< Empty for all.
    std::string text;
  };
  struct Function {
    std::string name;
    FunctionSignature signature;
  };

  std::string language; ///< A code format.
  std::string name;     ///< For the log.
  std::string path;     ///< Absolute. Empty unless the text came from a file.
  /// In any encoding. Null in an empty Source.
  std::shared_ptr<const std::string> text;
  std::vector<Definition> definitions;
  std::vector<std::string> includeDirectories;
  std::vector<Option> options;
  std::vector<const TypeInfo *> declarations;
  std::vector<std::string> kernels;
  std::vector<std::string> globals;
  std::vector<Function> functions;
  bool keepsOnlyExports = false;
};

} // namespace streamexecutor::detail
