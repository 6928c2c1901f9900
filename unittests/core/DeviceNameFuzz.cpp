// Also the libFuzzer program fuzz-device-name, which clang builds on request.
#include "core/DeviceNameFuzz.h"

#include "platform/DeviceName.h"

#include <optional>

namespace streamexecutor::test {
namespace {

std::optional<detail::DeviceName> readByHand(std::string_view text) {
  const auto isSpace = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && isSpace(text.front()))
    text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back()))
    text.remove_suffix(1);
  detail::DeviceName name{text.substr(0, text.find(':'))};
  if (name.platform.empty() || name.platform.size() + 1 == text.size())
    return std::nullopt;
  for (std::size_t i = name.platform.size() + 1; i < text.size(); ++i) {
    if (text[i] < '0' || text[i] > '9' || __builtin_mul_overflow(name.index, 10, &name.index) ||
        __builtin_add_overflow(name.index, text[i] - '0', &name.index))
      return std::nullopt;
  }
  return name;
}

} // namespace

std::string findDeviceNameFault(std::string_view text) {
  const Expected<detail::DeviceName> name = detail::parseDeviceName(text);
  const std::optional<detail::DeviceName> expected = readByHand(text);
  if (!expected)
    return name.takeError().getCode() == ErrorCode::InvalidArgument ? ""
                                                                    : "a bad name is not refused";
  if (!name)
    return "a good name is refused: " + name.takeError().getMessage();
  return name->platform == expected->platform && name->index == expected->index
             ? ""
             : "a name is misread";
}

} // namespace streamexecutor::test

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  if (const std::string fault = streamexecutor::test::findDeviceNameFault({data, size});
      !fault.empty())
    streamexecutor::dieIfError(streamexecutor::make_error(fault));
  return 0;
}
