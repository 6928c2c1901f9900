/// \file
/// GoogleTest assertions for Error and Expected.
///
///     auto memory = take(device.allocateDeviceMemory<int>(4));
///     SE_ASSERT_OK(stream.blockHostUntilDone());
///     SE_EXPECT_ERROR(device.synchronousCopyH2D(values, memory, 9), InvalidArgument, "9", "4");
#pragma once

#include <streamexecutor/Error.h>

#include <gtest/gtest.h>

#include <initializer_list>
#include <string_view>

namespace se = streamexecutor;

namespace streamexecutor::test {

inline const Error &errorOf(const Error &error) { return error; }
template <typename T> Error errorOf(const Expected<T> &expected) { return expected.takeError(); }

testing::AssertionResult succeeded(const Error &error);
/// Whether `error` has this code, and a message that contains every fragment.
testing::AssertionResult failedWith(const Error &error, ErrorCode code,
                                    std::initializer_list<std::string_view> fragments);

/// Ends the test with an exception if `error` is a failure. It works in functions that return a
/// value, where SE_ASSERT_OK does not.
void require(const Error &error, const char *file = __builtin_FILE(), int line = __builtin_LINE());

/// The value. If there is none, ends the test with an exception.
template <typename T>
T take(Expected<T> expected, const char *file = __builtin_FILE(), int line = __builtin_LINE()) {
  require(expected.takeError(), file, line);
  return std::move(*expected);
}

} // namespace streamexecutor::test

#define SE_EXPECT_OK(...) EXPECT_TRUE(se::test::succeeded(se::test::errorOf(__VA_ARGS__)))
#define SE_ASSERT_OK(...) ASSERT_TRUE(se::test::succeeded(se::test::errorOf(__VA_ARGS__)))

/// SE_EXPECT_ERROR(error or expected, an ErrorCode's name, message fragments...)
#define SE_EXPECT_ERROR(result, code, ...)                                                         \
  EXPECT_TRUE(se::test::failedWith(se::test::errorOf(result), se::ErrorCode::code, {__VA_ARGS__}))
