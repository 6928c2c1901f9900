// se-info: the platforms and devices of this machine, and why a platform is unavailable.
#include <streamexecutor/PlatformManager.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <string_view>

namespace {

namespace se = streamexecutor;
using Json = nlohmann::ordered_json;

constexpr std::string_view usage = R"(usage: se-info [--json | --list | --version]

Shows each platform with its devices and their limits, or why it is unavailable.
  --json  the same, for programs
  --list  only the devices' names, one a line, as SE_DEVICE takes them
)";

// In the order of se::Capability.
constexpr std::array capabilityNames{"DevicePointers",
                                     "PinnedAllocation",
                                     "PinnedRegistration",
                                     "NativePitchedCopy",
                                     "EventTiming",
                                     "Compile",
                                     "Link",
                                     "Globals",
                                     "DeviceFunctions",
                                     "NativeGraphs",
                                     "CooperativeLaunch",
                                     "Clusters",
                                     "ProgrammaticDependentLaunch",
                                     "StreamPriorities",
                                     "Occupancy",
                                     "DoublePrecision",
                                     "Barriers",
                                     "HostAddressable"};
static_assert(capabilityNames.size() == static_cast<unsigned>(se::Capability::HostAddressable) + 1);

const char *getKindName(se::DeviceKind kind) {
  if (kind == se::DeviceKind::Other)
    return "other";
  return kind == se::DeviceKind::GPU ? "GPU" : "CPU";
}

Json describeDevice(const se::DeviceInfo &info) {
  Json capabilities = Json::array();
  for (std::size_t bit = 0; bit < capabilityNames.size(); ++bit)
    if (info.has(static_cast<se::Capability>(bit)))
      capabilities.push_back(capabilityNames[bit]);
  Json device;
  device["id"] = info.id;
  device["name"] = info.name;
  device["kind"] = getKindName(info.kind);
  device["driver"] = info.driver;
  device["architecture"] = fmt::format("{}.{}", info.architectureMajor, info.architectureMinor);
  device["computeUnits"] = info.computeUnits;
  device["warpSize"] = info.warpSize;
  device["totalMemoryBytes"] = info.totalMemoryBytes;
  device["maxAllocationBytes"] = info.maxAllocationBytes;
  device["maxSharedBytes"] = info.maxSharedBytes;
  device["maxParameterBytes"] = info.maxParameterBytes;
  device["maxThreadsPerBlock"] = info.maxThreadsPerBlock;
  device["maxBlock"] = {info.maxBlock.X, info.maxBlock.Y, info.maxBlock.Z};
  device["maxGrid"] = {info.maxGrid.X, info.maxGrid.Y, info.maxGrid.Z};
  device["maxStreamPriority"] = info.maxStreamPriority;
  device["sliceAlignment"] = info.sliceAlignment;
  device["formats"] = info.formats;
  device["capabilities"] = capabilities;
  return device;
}

Json describePlatform(const std::string &name) {
  const auto platform = se::PlatformManager::getPlatformByName(name);
  Json result;
  result["name"] = name;
  result["available"] = static_cast<bool>(platform);
  result["devices"] = Json::array();
  if (!platform) {
    result["error"] = platform.takeError().getMessage();
    return result;
  }
  for (std::size_t index = 0; index < (*platform)->getDeviceCount(); ++index) {
    const auto device = (*platform)->getDevice(index);
    result["devices"].push_back(device ? describeDevice(device->getInfo())
                                       : Json{{"id", fmt::format("{}:{}", name, index)},
                                              {"error", device.takeError().getMessage()}});
  }
  return result;
}

Json describeMachine() {
  Json machine;
  machine["version"] = SE_VERSION;
  machine["platforms"] = Json::array();
  for (const std::string &name : se::PlatformManager::getPlatformNames())
    machine["platforms"].push_back(describePlatform(name));
  const auto device = se::PlatformManager::getDefaultDevice();
  machine["defaultDevice"] = device ? Json(device->getInfo().id) : Json();
  if (!device)
    machine["error"] = device.takeError().getMessage();
  return machine;
}

std::string toText(const Json &value) {
  if (!value.is_array())
    return value.is_string() ? value.get<std::string>() : value.dump();
  std::string text;
  for (const Json &element : value)
    text += (text.empty() ? "" : ", ") + toText(element);
  return text;
}

std::string toSizeText(double bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit)
    bytes /= 1024;
  return fmt::format("{:.4g} {}", bytes, units[unit]);
}

void printDevice(const Json &device) {
  fmt::print("  {}\n", toText(device["id"]));
  for (const auto &field : device.items()) {
    std::string_view key = field.key();
    const bool isSize = key.ends_with("Bytes");
    if (isSize)
      key.remove_suffix(std::string_view("Bytes").size());
    if (key != "id")
      fmt::print("    {:20}{}\n", key,
                 isSize ? toSizeText(field.value().get<double>()) : toText(field.value()));
  }
}

void printText(const Json &machine) {
  fmt::print("StreamExecutor {}\n", SE_VERSION);
  for (const Json &platform : machine["platforms"]) {
    const std::size_t count = platform["devices"].size();
    fmt::print("\n{}: {}\n", toText(platform["name"]),
               platform.contains("error")
                   ? "unavailable\n  " + toText(platform["error"])
                   : fmt::format("{} device{}", count, count == 1 ? "" : "s"));
    for (const Json &device : platform["devices"])
      printDevice(device);
  }
  fmt::print("\ndefault device: {}\n", machine.contains("error")
                                           ? "none: " + toText(machine["error"])
                                           : toText(machine["defaultDevice"]));
}

void printIds(const Json &machine) {
  for (const Json &platform : machine["platforms"])
    for (const Json &device : platform["devices"])
      if (!device.contains("error"))
        fmt::print("{}\n", toText(device["id"]));
}

} // namespace

int main(int argc, char **argv) {
  const std::string_view option = argc == 2 ? argv[1] : "";
  if (argc == 1) {
    printText(describeMachine());
  } else if (option == "--json") {
    // A driver's strings need not be UTF-8.
    fmt::print("{}\n", describeMachine().dump(2, ' ', false, Json::error_handler_t::replace));
  } else if (option == "--list") {
    printIds(describeMachine());
  } else if (option == "--version") {
    fmt::print("{}\n", SE_VERSION);
  } else if (option == "--help" || option == "-h") {
    fmt::print("{}", usage);
  } else {
    fmt::print(stderr, "se-info: unexpected argument '{}'\n{}", argv[argc - 1], usage);
    return 2;
  }
  return 0;
}
