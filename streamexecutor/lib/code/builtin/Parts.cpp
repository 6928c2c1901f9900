#include "code/builtin/Parts.h"

#include "compiler/BuiltInAbi.h"
#include "support/Errors.h"

#include <cstring>
#include <optional>

namespace streamexecutor::detail {
namespace {

std::optional<std::uint64_t> takeNumber(std::string_view &rest) {
  std::uint64_t number = 0;
  if (rest.size() < sizeof number)
    return std::nullopt;
  std::memcpy(&number, rest.data(), sizeof number);
  rest.remove_prefix(sizeof number);
  return number;
}

std::optional<std::string_view> takeText(std::string_view &rest) {
  const std::optional<std::uint64_t> size = takeNumber(rest);
  if (!size || *size > rest.size())
    return std::nullopt;
  return std::exchange(rest, rest.substr(*size)).substr(0, *size);
}

} // namespace

Expected<BuiltInParts> readBuiltInParts(std::string_view bytes) {
  const auto refuse = [&] {
    return invalid("these {} bytes are not whole kernels from se-compile --embed", bytes.size());
  };
  if (!bytes.starts_with(compiler::builtInMagic))
    return refuse();
  std::string_view rest = bytes.substr(compiler::builtInMagic.size());
  const std::uint64_t version = takeNumber(rest).value_or(0);
  if (version > compiler::builtInVersion)
    return fail(ErrorCode::Unsupported,
                "a newer release of StreamExecutor built them, in format {}; this is release {}, "
                "which reads formats up to {}. Upgrade the library, or build the program again",
                version, SE_VERSION, compiler::builtInVersion);
  BuiltInParts parts;
  while (!rest.empty()) {
    const std::optional<std::string_view> name = takeText(rest), content = takeText(rest);
    if (!name || !content)
      return refuse();
    parts.emplace(*name, *content);
  }
  if (version == 0 || !parts.contains(compiler::part::source))
    return refuse();
  return parts;
}

} // namespace streamexecutor::detail
