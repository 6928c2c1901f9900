#include "core/DeviceNameFuzz.h"

#include <gtest/gtest.h>

#include <random>

namespace streamexecutor::test {
namespace {
using namespace std::string_view_literals;

TEST(DeviceNames, OfRandomPiecesAreReadOrRefused) {
  constexpr std::string_view pieces[] = {
      "host", ":",  ":",    "0",    "7",  "-",  "+",
      " ",    "\n", "\0"sv, "\xff", "{}", "0x", "1844674407370955161",
      "5",    "6"};
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string text = round % 2 ? "cuda:" : "";
    for (std::size_t count = random() % 5; count > 0; --count)
      text += pieces[random() % std::size(pieces)];
    ASSERT_EQ(findDeviceNameFault(text), "") << testing::PrintToString(text);
  }
}

} // namespace
} // namespace streamexecutor::test
