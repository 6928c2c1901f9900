// A struct of arrays that goes to the device, is passed around by value, and comes back: two
// transfers for each array. Run it with SE_LOG=transfers to see them.
#include <streamexecutor/Array.h>

#include <cmath>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Array = se::DeviceArray<float>;

struct HostModel {
  std::vector<float> position, velocity;
  float stiffness;
};

struct Model {
  Array position, velocity;
  float stiffness;
};

Model upload(const se::Stream &stream, const HostModel &host) {
  return {getOrDie(Array::fromHost(stream, host.position)),
          getOrDie(Array::fromHost(stream, host.velocity)), host.stiffness};
}

HostModel download(const Model &model) {
  return {getOrDie(model.position.toHost()), getOrDie(model.velocity.toHost()), model.stiffness};
}

// Copying a Model copies two handles, and no elements.
Model advance(Model model, float time) {
  model.velocity -= time * model.stiffness * model.position;
  model.position += time * model.velocity;
  return model;
}

int main() {
  constexpr std::size_t springs = 10'000;
  constexpr int steps = 1000;
  HostModel host{std::vector<float>(springs), std::vector<float>(springs), 4};
  for (std::size_t i = 0; i < springs; ++i)
    host.position[i] = static_cast<float>(i) / springs;

  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  Model model = upload(getOrDie(device.createStream()), host);
  for (int step = 0; step < steps; ++step)
    model = advance(model, 1.0f / steps);
  const HostModel result = download(model);

  // After one second, each spring is at cos(2) of where it started.
  bool right = true;
  for (std::size_t i = 0; i < springs; ++i)
    right &= std::abs(result.position[i] - host.position[i] * std::cos(2.0f)) < 0.005f;
  const se::DeviceStats stats = device.getStats();
  const std::size_t up = stats.bytesH2D, down = stats.bytesD2H, size = 2 * springs * sizeof(float);
  std::printf("%s: a model of %zu bytes moved %zu up and %zu down; the result is %s\n",
              device.getName().c_str(), size, up, down, right ? "right" : "WRONG");
  return right && up == size && down == size ? 0 : 1;
}
