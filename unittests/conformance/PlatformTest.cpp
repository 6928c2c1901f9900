// Finding platforms and devices, and what they say of themselves.
#include "support/DeviceTest.h"

#include <streamexecutor/PlatformManager.h>

#include <algorithm>
#include <cctype>

namespace streamexecutor::test {
namespace {

SE_DEVICE_SUITE(Devices);

TEST_P(Devices, DescribeThemselves) {
  EXPECT_FALSE(device.getName().empty());
  EXPECT_TRUE(info().id.starts_with(info().platform + ":")) << info().id;
  EXPECT_FALSE(info().formats.empty());
  EXPECT_GT(info().maxAllocationBytes, 0U);
  EXPECT_LE(info().maxAllocationBytes, info().totalMemoryBytes);
  EXPECT_GE(info().maxThreadsPerBlock, info().maxBlock.X);
  EXPECT_GT(info().maxBlock.X * info().maxBlock.Y * info().maxBlock.Z, 0U);
  EXPECT_GT(std::min({info().maxGrid.X, info().maxGrid.Y, info().maxGrid.Z}), 0U);
  EXPECT_GT(info().computeUnits, 0U);
  EXPECT_GT(info().sliceAlignment, 0U);
}

TEST_P(Devices, AreTheSameHoweverTheyAreReached) {
  EXPECT_TRUE(take(PlatformManager::getDevice(info().id)) == device);
  EXPECT_TRUE(stream.getDevice() == device);

  std::string shouted = info().platform;
  for (char &c : shouted)
    c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  Platform *platform = take(PlatformManager::getPlatformByName(shouted));
  EXPECT_EQ(platform->getName(), info().platform);
  const std::vector<Platform *> all = PlatformManager::getPlatforms();
  EXPECT_EQ(std::count(all.begin(), all.end(), platform), 1);
}

TEST_P(Devices, AnUnknownPlatformListsTheKnownOnes) {
  SE_EXPECT_ERROR(PlatformManager::getPlatformByName("abacus"), NotFound, "abacus",
                  info().platform);
  SE_EXPECT_ERROR(PlatformManager::getDevice("abacus:0"), NotFound, "abacus", info().platform);
}

TEST_P(Devices, ABadIndexGivesTheIndexAndTheCount) {
  const Platform *platform = take(PlatformManager::getPlatformByName(info().platform));
  const std::string count = std::to_string(platform->getDeviceCount());
  SE_EXPECT_ERROR(platform->getDevice(platform->getDeviceCount()), InvalidArgument, count);
  SE_EXPECT_ERROR(platform->getDevice(977), InvalidArgument, info().platform, "977", count);
  SE_EXPECT_ERROR(platform->getDevice(std::size_t{1} << 32), InvalidArgument, "4294967296");
  for (const std::string index : {"977", "-1", "0x", "first", "18446744073709551616"})
    SE_EXPECT_ERROR(PlatformManager::getDevice(info().platform + ":" + index), InvalidArgument,
                    index);
}

} // namespace
} // namespace streamexecutor::test
