#include "support/Assertions.h"

#include <array>
#include <stdexcept>
#include <string>

namespace streamexecutor::test {
namespace {

std::string getName(ErrorCode code) {
  constexpr std::array names{"Success",     "InvalidArgument", "NotFound",      "Unavailable",
                             "Unsupported", "OutOfMemory",     "CompileFailed", "SignatureMismatch",
                             "DeviceFault", "Internal"};
  const auto index = static_cast<std::size_t>(code);
  return index < names.size() ? names[index] : "code " + std::to_string(index);
}

std::string describe(const Error &error) {
  return error ? getName(error.getCode()) + ": " + error.getMessage() : "success";
}

} // namespace

testing::AssertionResult succeeded(const Error &error) {
  return error ? testing::AssertionFailure() << describe(error) : testing::AssertionSuccess();
}

testing::AssertionResult failedWith(const Error &error, ErrorCode code,
                                    std::initializer_list<std::string_view> fragments) {
  if (error.getCode() != code)
    return testing::AssertionFailure() << "wanted " << getName(code) << ", got " << describe(error);
  const std::string message = error.getMessage();
  for (const std::string_view fragment : fragments) {
    if (message.find(fragment) == std::string::npos)
      return testing::AssertionFailure() << "no '" << fragment << "' in " << describe(error);
  }
  return testing::AssertionSuccess();
}

void require(const Error &error, const char *file, int line) {
  if (error)
    throw std::runtime_error(file + (":" + std::to_string(line)) + ": " + describe(error));
}

} // namespace streamexecutor::test
