#include "support/DeviceTest.h"

#include <streamexecutor/Module.h>
#include <streamexecutor/PlatformManager.h>
#include <streamexecutor/Source.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

namespace streamexecutor::test {
namespace {

std::vector<std::string> selectDevices() {
  if (const char *name = std::getenv("SE_DEVICE"); name && *name)
    return {name};
  std::vector<std::string> names;
  for (const Platform *platform : PlatformManager::getPlatforms()) {
    for (std::size_t index = 0; index < platform->getDeviceCount(); ++index)
      names.push_back(platform->getName() + ":" + std::to_string(index));
  }
  return names;
}

} // namespace

const std::vector<std::string> &getSelectedDevices() {
  static const std::vector<std::string> names = selectDevices();
  return names;
}

std::string nameAfterDevice(const testing::TestParamInfo<std::string> &info) {
  std::string name = info.param;
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return !std::isalnum(c); }, '_');
  return name;
}

void DeviceTest::SetUp() {
  device = take(PlatformManager::getDevice(GetParam()));
  stream = take(device.createStream());
}

void DeviceTest::TearDown() {
  if (stream != Stream()) {
    SE_EXPECT_OK(stream.blockHostUntilDone()) << "the test left an error on its stream";
  }
}

bool DeviceTest::takes(std::string_view format) const {
  return std::find(info().formats.begin(), info().formats.end(), format) != info().formats.end();
}

bool DeviceTest::compilesCuda() const {
  static std::map<std::string, bool> known;
  const auto [entry, isNew] = known.try_emplace(info().id);
  if (isNew && takes("cuda-c++"))
    entry->second = device.compile(Source::cuda("typedef int T;")).takeError().getCode() !=
                    ErrorCode::Unavailable;
  return entry->second;
}

bool DeviceTest::isSimulator() const { return info().name.find("Oclgrind") != std::string::npos; }

std::vector<Device> DeviceTest::getOtherDevices() const {
  std::vector<Device> others;
  for (const Platform *platform : PlatformManager::getPlatforms()) {
    for (std::size_t index = 0; index < platform->getDeviceCount(); ++index) {
      if (const Expected<Device> other = platform->getDevice(index); other && *other != device) {
        others.push_back(*other);
        break;
      }
    }
  }
  return others;
}

} // namespace streamexecutor::test
