#include "support/Assertions.h"

#include <stdexcept>
#include <string>

namespace streamexecutor::test {

testing::AssertionResult succeeded(const Error &error) {
  return error ? testing::AssertionFailure() << error : testing::AssertionSuccess();
}

testing::AssertionResult failedWith(const Error &error, ErrorCode code,
                                    std::initializer_list<std::string_view> fragments) {
  if (error.getCode() != code)
    return testing::AssertionFailure() << "wanted " << code << ", got " << error;
  const std::string message = error.getMessage();
  for (const std::string_view fragment : fragments) {
    if (message.find(fragment) == std::string::npos)
      return testing::AssertionFailure() << "no '" << fragment << "' in " << error;
  }
  return testing::AssertionSuccess();
}

void require(const Error &error, const char *file, int line) {
  if (error)
    throw std::runtime_error(file + (":" + std::to_string(line)) + ": " +
                             testing::PrintToString(error));
}

} // namespace streamexecutor::test
