#include "cuda/compiler/Ptx.h"

#include <charconv>
#include <optional>

namespace streamexecutor::cuda {
namespace {

/// Splits PTX into directives, words and single marks, without comments and strings.
class Scanner {
public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  /// Empty at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      if (rest_.starts_with("//"))
        skipPast("\n", 2);
      else if (rest_.starts_with("/*"))
        skipPast("*/", 2);
      else if (rest_[0] == '"')
        skipPast("\"", 1);
      else if (rest_[0] <= ' ')
        rest_.remove_prefix(1);
      else
        break;
    }
    std::size_t length = 1;
    if (!rest_.empty() && (rest_[0] == '.' || isWordCharacter(rest_[0])))
      while (length < rest_.size() && isWordCharacter(rest_[length]))
        ++length;
    const std::string_view token = rest_.substr(0, length);
    rest_.remove_prefix(token.size());
    return token;
  }

private:
  static bool isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || c == '%';
  }

  void skipPast(std::string_view end, std::size_t from) {
    const std::size_t at = rest_.find(end, from);
    rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + end.size());
  }

  std::string_view rest_;
};

/// The decimal number that is all of `text`, or zero.
unsigned toNumber(std::string_view text) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? value : 0;
}

/// From a type such as ".f32". Has no size if `token` is something else.
plugin::Parameter toParameter(std::string_view token) {
  plugin::Parameter parameter;
  if (token.size() < 3 || token[0] != '.' ||
      std::string_view("busf").find(token[1]) == std::string_view::npos)
    return parameter;
  parameter.typeBytes = toNumber(token.substr(2)) / 8;
  // A .u64 may as well be a pointer, and a .b type may be anything.
  if (token[1] == 'f')
    parameter.typeClass = SE_TYPE_FLOAT;
  else if (token[1] != 'b' && parameter.typeBytes < 8)
    parameter.typeClass = SE_TYPE_INTEGER;
  if (parameter.typeClass != SE_TYPE_UNKNOWN)
    parameter.kind = SE_ARGUMENT_VALUE;
  return parameter;
}

/// Reads from just after a kernel's name.
std::optional<std::vector<plugin::Parameter>> readParameters(Scanner &scanner) {
  if (scanner.next() != "(")
    return std::nullopt;
  std::vector<plugin::Parameter> parameters;
  for (std::string_view token = scanner.next(); token != ")"; token = scanner.next()) {
    if (token == ".param") {
      parameters.emplace_back();
    } else if (token.empty() || parameters.empty()) {
      return std::nullopt;
    } else if (token == "[") {
      const std::uint64_t bytes = parameters.back().typeBytes * toNumber(scanner.next());
      parameters.back() = {};
      parameters.back().typeBytes = bytes;
    } else if (parameters.back().typeBytes == 0) {
      parameters.back() = toParameter(token);
    }
  }
  for (const plugin::Parameter &parameter : parameters)
    if (parameter.typeBytes == 0)
      return std::nullopt;
  return parameters;
}

void readTarget(std::string_view name, PtxOutline &outline) {
  if (!name.starts_with("sm_"))
    return;
  if (name.ends_with('a') || name.ends_with('f')) {
    outline.targetSuffix = name.back();
    name.remove_suffix(1);
  }
  outline.target = toNumber(name.substr(3));
}

} // namespace

bool PtxOutline::runsOn(unsigned architecture) const {
  if (targetSuffix == "a")
    return target == architecture;
  return target <= architecture && (targetSuffix != "f" || target / 10 == architecture / 10);
}

PtxOutline outlinePtx(std::string_view text) {
  PtxOutline outline;
  Scanner scanner(text);
  for (std::string_view token = scanner.next(); !token.empty(); token = scanner.next()) {
    if (token == ".target") {
      readTarget(scanner.next(), outline);
    } else if (token == ".entry") {
      const std::string_view name = scanner.next();
      outline.kernels[std::string(name)] = readParameters(scanner);
    }
  }
  return outline;
}

} // namespace streamexecutor::cuda
